# In hassil's syntax. {target} is anything that the home may have, {n} a number, {item} any words.
# Numbers are matched as figures, so the word "one" is written 1.
rules:
  turn: (turn|switch|put|power|flip|flick)
  set: (set|change|make|turn|put|adjust|bring|switch|take|bump|crank)
  raise: (increase|raise|boost|turn up|bump up|crank up)
  lower: (decrease|lower|reduce|drop|turn down|bring down)
  open: (open [up]|raise|(pull|roll|bring|put) up|lift)
  close: (close|shut|lower|(pull|roll|bring|put) down)
  in: "[in {target:where}]"
  of: (of|[playing] (on|in)|for)
  amount: ({n} [percent]|[the|its] {level} [level|setting|point])
  want: (i want|i need|id like|i would like|get|have)
  sure: (make sure|ensure) [that]
  kelvin: "{n} (k|kelvin)"
  color: "[the|a] [color|colour] {color:value} [color|colour] [(at|and) <percent> [brightness]]"
  music: "[the|my] (music|playback|<track>)"
  task: "[(a|an|the) [new] (task|item) [to|called]]"
  percent: ({n} percent|[the] {level})
  by: "[by {n} [percent]|{n} percent|<bit>]"
  bit: "[by] (a bit|a little [bit]|slightly|some|a notch)"
  degrees: "{n} [degrees] [{unit:value}]"
  by_degrees: "[[by] ({n} [degrees]|a degrees)|<bit>]"
  temperature: "[target] (temperature|temp)"
  volume: (volume [level]|sound [level])
  track: (song|track|episode|1)
  what: (what is|whats)
  is: (is|are)
  base: "[the|its] (base|dock|charger|[charging|docking|base] station|charging (dock|base)|home [base]|charge)"

lists:
  level:
    {half: 50, halfway: 50, half way: 50, a quarter: 25, 3 quarters: 75, max: 100,
     maximum: 100, full: 100, highest: 100, high: 100, medium: 50, low: 25, minimum: 1, min: 1,
     lowest: 1}
  end: {all the way up: 100, up all the way: 100}
  brightest: {as bright as possible: 100, as dim as possible: 1}
  watering: {water: [watering], watering: [watering], irrigate: [watering]}
  halfway: {half: 50, halfway: 50, half way: 50}
  unit: {celsius: °C, c: °C, fahrenheit: °F, f: °F}
  color:
    {red: red, orange: orange, yellow: yellow, green: green, blue: blue, purple: purple,
     pink: pink, cyan: cyan, magenta: magenta, turquoise: turquoise, violet: violet, white: white,
     light blue: lightblue, dark blue: darkblue, light green: lightgreen, dark green: darkgreen,
     dark red: darkred, teal: teal, gold: gold, lavender: lavender, indigo: indigo, lime: lime,
     candlelight: 1900, warm white: 2700, warm: 2700, soft white: 3000, neutral white: 4000,
     cool white: 5000, cold white: 5000, daylight: 6500}
  mode:
    {heat: heat, heating: heat, cool: cool, cooling: cool, auto: auto, automatic: auto, dry: dry,
     fan only: fan_only}
  plant: {heat: heat, heating: heat, cooling: cool, ac: cool, air conditioning: cool}
  power: {on: on, off: off, running: on}
  opened: {open: open, opened: open, closed: closed, shut: closed}
  bolted: {locked: locked, unlocked: unlocked}
  present: {home: home, at home: home, away: not_home}

intents:
  dismiss:
    - (never mind|nevermind|cancel|forget it|nothing)
  turn_on:
    - <turn> [back] on {target}
    - <turn> {target} [back] on <in>
    - "{target} on <in>"
    - (activate|enable) {target}
    - set {target} to on
    - <want> {target} [turned|switched] on
    - <sure> {target} <is> [turned|switched] on
  light_up:
    - (light up|illuminate) {target}
    - (i need|i want|give me) [some] light [in {target}]
    - (its|it is) too dark [in {target}]
  water:
    - "[start] {watering:where} [the (plants|grass|flowers) in] [{target}]"
  swing:
    - (make {target} (oscillate|swing)|oscillate {target}|<turn> on [the] oscillation [<of> {target}])
  stop_swinging:
    - (stop {target} [from] oscillating|<turn> off [the] oscillation [<of> {target}])
  turn_off:
    - (<turn>|shut) [back] off {target}
    - (<turn>|shut) {target} [back] off <in>
    - (turn|put) (out {target}|{target} out)
    - "{target} (off|out) <in>"
    - (deactivate|disable|kill|shut down|power down|cut) {target}
    - <want> {target} [turned|switched] off
    - set {target} to off
    - <sure> {target} <is> [turned|switched] off
    - stop {watering:where} [{target}]
  toggle:
    - toggle {target}
  open:
    - "[fully] <open> {target} [all the way|fully|completely]"
    - (open|put|pull|roll|bring|move) {target} up [all the way]
    - (draw|pull) (back {target}|{target} (back|open))
    - "[<want>|<set>|slide] {target} [to] (open|opened)"
    - <sure> {target} <is> open
  close:
    - "[fully] <close> {target} [all the way|fully|completely]"
    - "[put|pull|roll|bring|move] {target} down"
    - "[<want>|<set>|draw|pull|slide] {target} [to] (closed|shut)"
    - <sure> {target} <is> (closed|shut)
  lock:
    - (lock [up]|secure|engage|bolt) {target}
    - lock [{target}] up
    - close {target} lock
    - (<want>|<set>) {target} [to] locked
    - <sure> {target} <is> locked
  unlock:
    - (unlock|disengage|unbolt) {target}
    - open {target} lock
    - (<want>|<set>) {target} [to] unlocked
  start:
    - (start [up]|run|begin|launch|trigger) {target}
    - (start|run) {target} (up|cleaning|vacuuming|mowing)
  clean:
    - "[start|begin] (vacuum|vacuuming|cleaning|clean|hoover) [the (house|floor|floors)] [with {target}]"
    - "[start] (vacuum|vacuuming|cleaning|clean|hoover) [in] {target:where} [floor] [with {target}]"
    - ((have|let|make) {target}|(tell|ask|get|send|start|use) {target} to) (start [cleaning|vacuuming]|clean|vacuum) [[in] {target:where}]
    - ({target} start (cleaning|vacuuming)|start {target})
  stop:
    - (stop|halt) [playing [on]] [{target}]
    - stop [playing] <music> [playing] (on|in) {target}
    - (tell|have|ask) {target} [to] stop
  stop_cleaning:
    - stop (vacuuming|cleaning) [[with] {target}]
    - (stop|tell|have) {target} [from|[to] stop] (vacuuming|cleaning)
  pause:
    - pause [playing|(whats|what is|whatever is) playing] [on|in] [{target}]
    - pause <music> [playing] (on|in) {target}
    - (put {target} on pause|{target} pause|(press|hit) pause [on {target}])
  resume:
    - (resume|unpause|continue|carry on) [playing [on]] [{target}]
    - (play|(start|keep) playing) [{target}]
    - (resume|unpause|continue|play|start) [playing] <music> (on|in) {target}
    - (press|hit) play [on {target}]
  next:
    - "[play|(skip|go|move|jump|change|switch|advance) [ahead|forward|on] to] [the] (next [<track>]|following <track>) [<of> {target}]"
    - skip [ahead|forward] [[this|the|a|1] [current] <track>] [<of> {target}]
    - change [this|the] (song|track) [<of> {target}]
    - "[skip|set|advance] {target} [to [the]] next <track>"
  previous:
    - "[play|replay|(skip|go|move|jump|change|switch|return|rewind) [back] to] [the] (previous|prior|last) <track> [<of> {target}]"
    - play the <track> before this [1] [<of> {target}]
    - "[go|skip] back [a|1] <track> [<of> {target}]"
    - previous [<of> {target}]
    - "[skip|set] {target} [back] [to [the]] previous <track>"
  mute:
    - (mute|silence) [[the] (<volume>|music) <of>|the volume] [{target}]
    - <turn> (off the <volume>|the <volume> off) [<of> {target}]
    - put {target} on mute
  unmute:
    - unmute [[the] (<volume>|music) <of>|the volume] [{target}]
    - <turn> ([back] on the <volume>|the <volume> [back] on) [<of> {target}]
  dock:
    - (send|return|bring|take|get) {target} [back] (home|to <base>)
    - (tell|have|ask|make|get) {target} [to] ((go|return|head) [back] (home|to <base>|charge)|dock)
    - (dock|return|recall|charge|send back) {target}
    - (send|call) {target} back
    - "[{target}] (return|go [back]) to <base>"
    - "{target} (return|go [back]) home"
  press:
    - (press|push) {target}
  set:
    - <set> [{target}] [up|down] to <amount> <in>
    - (set {target} at <amount>|<set> {target} at <percent>) <in>
    - (turn|crank) {target} {end:level}
    - (<want>|run|start) {target} at <percent>
    - <set> {target} <percent>
    - (<turn> on {target}|<turn> {target} on) (to|at|on) <percent>
    - (<raise>|<lower>) {target} to <amount>
    - "{target} (to <amount>|{n} percent)"
  set_brightness:
    - "[<set>|<raise>|<lower>] [the|{target}] brightness [level] [up|down] [to|at] <amount> <in>"
    - "[<set>|<raise>|<lower>] [the] brightness [level] <of> {target} [up|down] (to|at) <amount>"
    - "[<set>|<turn> on|<raise>|<lower>] {target} [on|up|down] [to [be]|at|with] <amount> (brightness|bright) <in>"
    - (<set>|<turn> on) {target} [on] (to|at|with) [a] brightness [level] [of] <amount>
    - make {target} {brightest:level}
    - (dim|brighten) {target} [down|up] to <amount> [brightness] <in>
  set_position:
    - (<open>|move) {target} [to] <percent>
    - (<open>|<close>|move) {target} to <amount>
    - <close> {target} [by] {halfway:level}
    - "{halfway:level} (open|close) {target}"
    - "[<set>|<open>|leave] {target} [to] <percent> (open|of the way [up|open])"
    - (<set>|move) {target} (position to <amount>|to position <amount>|to <amount> open)
    - <set> [the] position <of> {target} (to|at) <amount>
  set_speed:
    - "[<set>|<raise>|<lower>] {target} speed [to|at] <amount> <in>"
    - "[<set>|<raise>|<lower>] [the] speed <of> {target} to <amount>"
    - "[<set>|run|start] {target} (to|at|on) (<amount> speed|speed {n})"
    - <set> {target} speed in {target:where} to <amount>
    - (<turn> on {target}|<turn> {target} on) (to|at|on) (<amount> speed|speed {n})
  set_volume:
    - "[<set>|<raise>|<lower>] [the|{target}] <volume> [up|down] [to|at] <amount> [<of> {target:where}]"
    - "[<set>|<raise>|<lower>] [the] <volume> [up|down] <of> {target} [up|down] to <amount>"
    - (<set>|<raise>|<lower>) {target} [up|down] to (<amount> volume|[a] volume [level] [of] {n} [percent])
    - (turn|crank) [the|{target}] <volume> {end:level} [<of> {target:where}]
    - "{level} volume [<of> {target}]"
  set_temperature:
    - "[<set>|<raise>|<lower>] [the|{target}] <temperature> [up|down] (to|at) <degrees> <in>"
    - "[<set>|<raise>|<lower>] [the] <temperature> <of> {target} to <degrees>"
    - "[<set>|<raise>|<lower>|heat|cool] {target} [up|down] (to|at) {n} (degrees [{unit:value}]|{unit:value}) <in>"
    - "[make] {target} {n} degrees [{unit:value}]"
    - make it {n} degrees [{unit:value}] [in {target}]
  set_humidity:
    - <set> [the|{target}] humidity to {n} [percent] <in>
    - <set> [the] humidity <of> {target} to {n} [percent]
  set_color:
    - make it <color> <in>
    - (<set>|<turn> on) {target} [color|colour] [to|in] <color> <in>
    - <set> [the] (color|colour) [<of> {target}] to <color>
    - "{target} [to] {color:value}"
  set_white:
    - <set> {target} [(color|colour) temperature] to <kelvin>
    - <set> [the] (color|colour) temperature <of> {target} to (<kelvin>|{n})
  set_mode_and_temperature:
    - <set> {target} to {mode:value} [mode] (at|to) {n} [degrees]
  set_mode:
    - <set> {target} [mode] to {mode:value} [mode]
    - <turn> (on [the] {plant:value}|[the] {plant:value} on) [in {target}]
  choose:
    - (set|change|switch) {target} to {item}
    - (select|choose) {item} (on|for|in) {target}
  brighter:
    - brighten [up] {target} [up] <by>
    - "[make (it|{target})] [<bit>|{n} percent] brighter <in>"
    - <raise> [the|{target}] brightness [<of> {target:where}] <by>
    - turn [the|{target}] brightness up <by>
  dimmer:
    - dim [down] {target} [down] <by>
    - "[make (it|{target})] [<bit>|{n} percent] (dimmer|darker) <in>"
    - <lower> [the|{target}] brightness [<of> {target:where}] <by>
    - turn [the|{target}] brightness down <by>
  louder:
    - <raise> [the|{target}] <volume> [<of> {target:where}] <by>
    - "[turn] [the|{target}] <volume> up [<of> {target:where}] <by>"
    - "[make {target}] [<bit>] louder"
  quieter:
    - <lower> [the|{target}] <volume> [<of> {target:where}] <by>
    - "[turn] [the|{target}] <volume> down [<of> {target:where}] <by>"
    - "[make {target}] [<bit>] (quieter|softer)"
    - (its|it is|the music is) too loud [in {target}]
  faster:
    - (speed up {target}|speed {target} up|<raise> {target} speed|<raise> the speed of {target})
  slower:
    - (slow down {target}|slow {target} down|<lower> {target} speed|<lower> the speed of {target})
  warmer:
    - <raise> [the|{target}] <temperature> [<of> {target:where}] <by_degrees>
    - turn [the|{target}] <temperature> up <by_degrees>
    - make (it|{target}) [<bit>|{n} degrees] warmer <in>
    - warm up {target}
  cooler:
    - <lower> [the|{target}] <temperature> [<of> {target:where}] <by_degrees>
    - turn [the|{target}] <temperature> down <by_degrees>
    - make (it|{target}) [<bit>|{n} degrees] (cooler|colder) <in>
    - cool down {target}
  up:
    - (<raise> {target}|turn {target} up) [[by] {n} [percent|degrees]|<bit>]
  down:
    - (<lower> {target}|turn {target} down) [[by] {n} [percent|degrees]|<bit>]
  add_item:
    - (add|put|write [down]|include) <task> {item} (to|on|onto|in|into) {target}
    - (create|add|make) a [new] (task|todo) [in {target}] (to|called) {item}
    - (add to {target}|[on|to|in] {target} add) {item}
  complete_item:
    - ((check|tick|cross) off|complete) {item} [(on|from|in) {target}]
    - (check|tick|cross) {item} off [[on|of] {target}]
    - mark {item} [as] (done|complete|completed|bought|finished) [(on|in) {target}]
  remove_item:
    - (remove|delete|take) {item} (from|off [of]) {target}
  read_list:
    - (<what> (on|in)|read [me|out]) {target}
  ask_time:
    - (what time is it|what time it is|[<what>] the time)
  ask_date:
    - (what (day|date) is (it [today]|today)|<what> (the date [today]|todays date))
  ask_temperature:
    - "[<what>] [the] [current] <temperature> [(<of>|at) {target}]"
    - <what> {target} <temperature>
    - how (warm|cold|hot) is (it [in {target}]|{target})
  ask_setpoint:
    - (<what>|what <temperature> is) {target} set (to|at)
  ask_humidity:
    - "[<what>] [the] [current] humidity [<of> {target}]"
    - <what> {target} humidity
  ask_power:
    - <is> [any] {target} [still] [turned|switched] {power:value} <in>
    - (which|what|how many) {target} <is> [still] [turned|switched] {power:value} <in>
    - did i leave [any] {target} {power:value}
  ask_open:
    - <is> [any] {target} [still] {opened:value} <in>
    - (which|what|how many) {target} <is> [still] {opened:value} <in>
    - did i leave [any] {target} {opened:value}
  ask_lock:
    - <is> [any] {target} [still] {bolted:value}
    - (which|what|how many) {target} <is> [still] {bolted:value}
  ask_presence:
    - is {target} {present:value}
    - (where is|wheres) {target}
  ask_state:
    - <what> the (state|status|value) of {target}
    - <what> the {target} [state|status]
