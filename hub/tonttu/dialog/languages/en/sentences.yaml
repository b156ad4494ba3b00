# In hassil's syntax. {target} is anything that the home may have, {n} a number, {item} any words.
# Numbers are matched as figures, so the word "one" is written 1.
rules:
  turn: (turn|switch|put|power|flip|flick)
  set: (set|change|make|turn|put|adjust|bring|switch)
  raise: (increase|raise|boost|turn up|bump up|crank up)
  lower: (decrease|lower|reduce|turn down)
  open: (open [up]|raise|pull up|roll up|lift)
  close: (close|shut|lower|pull down|roll down)
  in: "[in {target:where}]"
  of: (of|on|in|for)
  amount: ({n} [percent]|[the] {level})
  percent: ({n} percent|[the] {level})
  by: "[by {n} [percent]|{n} percent|<bit>]"
  bit: "[by] (a bit|a little [bit]|slightly|some|a notch)"
  degrees: "{n} [degrees] [{unit:value}]"
  by_degrees: "[[by] ({n} [degrees]|a degrees)|<bit>]"
  temperature: (temperature|temp)
  volume: (volume [level]|sound [level])
  track: (song|track|episode|1)
  what: (what is|whats)
  is: (is|are)
  base: "[the|its] (base|dock|charger|[charging|docking|base] station|charging dock)"

lists:
  level:
    {half: 50, halfway: 50, half way: 50, a quarter: 25, three quarters: 75, max: 100,
     maximum: 100, full: 100, highest: 100, high: 100, medium: 50, low: 25, minimum: 1, lowest: 1}
  halfway: {half: 50, halfway: 50, half way: 50}
  unit: {celsius: °C, c: °C, fahrenheit: °F, f: °F}
  color:
    {red: red, orange: orange, yellow: yellow, green: green, blue: blue, purple: purple,
     pink: pink, cyan: cyan, magenta: magenta, turquoise: turquoise, violet: violet, white: white,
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
    - (activate|enable|light up) {target}
  turn_off:
    - (<turn>|shut) [back] off {target}
    - (<turn>|shut) {target} [back] off <in>
    - (turn|put) (out {target}|{target} out)
    - "{target} (off|out) <in>"
    - (deactivate|disable|kill|shut down|power down) {target}
  toggle:
    - toggle {target}
  open:
    - <open> {target} [all the way|fully|completely]
    - (open|put|pull|roll) {target} up
  close:
    - <close> {target} [all the way|fully|completely]
    - (put|pull|roll) {target} down
  lock:
    - lock [up] {target}
    - lock {target} up
  unlock:
    - unlock {target}
  start:
    - (start [up]|run|begin|launch|trigger) {target}
    - (start|run) {target} (up|cleaning|vacuuming|mowing)
  clean:
    - "[start] (vacuum|vacuuming|cleaning|clean|hoover) [the (house|floor|floors)] [with {target}]"
    - (tell|have|ask) {target} [to] (start [cleaning|vacuuming]|clean|vacuum)
  stop:
    - (stop|halt) [playing [on]] [{target}]
    - stop [the] (music|playback) (on|in) {target}
  stop_cleaning:
    - stop (vacuuming|cleaning) [with {target}]
  pause:
    - pause [{target}]
    - pause [the] (music|playback|<track>) (on|in) {target}
  resume:
    - (resume|unpause|continue) [playing [on]] [{target}]
    - (play|start playing) [{target}]
    - (resume|unpause|continue|play) [the] (music|playback|<track>) (on|in) {target}
  next:
    - "[play|skip to|go to|skip ahead to] [the] next [<track>] [<of> {target}]"
    - skip [[this|the] [current] <track>] [<of> {target}]
    - "[skip|set] {target} [to [the]] next <track>"
  previous:
    - "[play|skip [back] to|go [back] to|replay] [the] (previous|last) <track> [<of> {target}]"
    - (go|skip) back [a|1] <track> [<of> {target}]
    - "[skip|set] {target} [to [the]] previous <track>"
  mute:
    - (mute|silence) [[the] <volume> <of>] [{target}]
  unmute:
    - unmute [[the] <volume> <of>] [{target}]
  dock:
    - (send|return|bring) {target} [back] (home|to <base>)
    - (tell|have|ask) {target} [to] (go|return) [back] (home|to <base>)
    - (dock|return|recall) {target}
    - "[{target}] (return|go [back]) to <base>"
  press:
    - (press|push) {target}
  set:
    - <set> {target} [up|down] (to|at) <amount> <in>
    - <set> {target} <percent>
    - (<turn> on {target}|<turn> {target} on) (to|at) <percent>
    - (<raise>|<lower>) {target} to <amount>
    - "{target} (to <amount>|{n} percent)"
  set_brightness:
    - "[<set>|<raise>|<lower>] [the|{target}] brightness [level] [to|at] <amount> <in>"
    - "[<set>|<raise>|<lower>] [the] brightness [level] <of> {target} to <amount>"
    - "[<set>|<turn> on] {target} [on] [to|at] <amount> (brightness|bright)"
    - (dim|brighten) {target} [down|up] to <amount> [brightness] <in>
  set_position:
    - (<open>|move) {target} [to] <percent>
    - (<open>|<close>|move) {target} to <amount>
    - <close> {target} {halfway:level}
    - <set> {target} (position to <amount>|to <amount> open)
    - <set> [the] position <of> {target} to <amount>
  set_speed:
    - "[<set>|<raise>|<lower>] {target} speed [to|at] <amount> <in>"
    - "[<set>|<raise>|<lower>] [the] speed <of> {target} to <amount>"
    - <set> {target} (to|at|on) (<amount> speed|speed {n})
  set_volume:
    - "[<set>|<raise>|<lower>] [the|{target}] <volume> [up|down] [to|at] <amount> [<of> {target:where}]"
    - "[<set>|<raise>|<lower>] [the] <volume> [up|down] <of> {target} [up|down] to <amount>"
    - <set> {target} [up|down] to <amount> volume
  set_temperature:
    - "[<set>|<raise>|<lower>] [the|{target}] <temperature> [up|down] to <degrees> <in>"
    - "[<set>|<raise>|<lower>] [the] <temperature> <of> {target} to <degrees>"
    - "[<set>|<raise>|<lower>|heat|cool] {target} [up|down] (to|at) {n} (degrees [{unit:value}]|{unit:value}) <in>"
    - make it {n} degrees [{unit:value}] [in {target}]
  set_humidity:
    - <set> [the|{target}] humidity to {n} [percent] <in>
    - <set> [the] humidity <of> {target} to {n} [percent]
  set_color:
    - <set> {target} [color|colour] [to] {color:value} <in>
    - <set> [the] (color|colour) <of> {target} to {color:value}
  set_mode:
    - <set> {target} [mode] to {mode:value} [mode]
    - <turn> (on [the] {plant:value}|[the] {plant:value} on) [in {target}]
  choose:
    - (set|change|switch) {target} to {item}
    - (select|choose) {item} (on|for|in) {target}
  brighter:
    - brighten [up] {target} [up] <by>
    - "[make {target}] [<bit>] brighter <in>"
    - <raise> [the|{target}] brightness [<of> {target:where}] <by>
    - turn [the|{target}] brightness up <by>
  dimmer:
    - dim [down] {target} [down] <by>
    - "[make {target}] [<bit>] (dimmer|darker) <in>"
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
  faster:
    - (speed up {target}|speed {target} up|<raise> {target} speed|<raise> the speed of {target})
  slower:
    - (slow down {target}|slow {target} down|<lower> {target} speed|<lower> the speed of {target})
  warmer:
    - <raise> [the|{target}] <temperature> [<of> {target:where}] <by_degrees>
    - turn [the|{target}] <temperature> up <by_degrees>
    - make (it|{target}) [<bit>|{n} degrees] warmer <in>
  cooler:
    - <lower> [the|{target}] <temperature> [<of> {target:where}] <by_degrees>
    - turn [the|{target}] <temperature> down <by_degrees>
    - make (it|{target}) [<bit>|{n} degrees] (cooler|colder) <in>
  up:
    - (<raise> {target}|turn {target} up) [[by] {n} [percent|degrees]|<bit>]
  down:
    - (<lower> {target}|turn {target} down) [[by] {n} [percent|degrees]|<bit>]
  add_item:
    - (add|put|write) {item} (to|on|onto|in) {target}
  complete_item:
    - (check|tick|cross) off {item} [(on|from|in) {target}]
    - (check|tick|cross) {item} off [[on|of] {target}]
    - mark {item} [as] (done|complete|completed) [(on|in) {target}]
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
