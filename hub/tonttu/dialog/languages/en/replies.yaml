replies:
  gap: " "
  comma: ", "
  and: " and "
  or: " or "
  several: "{count} devices"
  placed: "{name} in the {area}"
  done: Done.
  done_once: I did that once, and did not repeat it.
  dismissed: All right.
  offer: 'Shall I see to this: "{task}"?'
  confirm: "Shall I {what}?"
  deed: "{verb} {what}"
  which: "Which one: {choices}?"
  which_of_many: "There are {count} of those. Which one, or in which room?"
  no_model: >-
    I only know commands for the home so far. To let me answer other things, add a chat model
    under llm in configuration.yaml.
  not_understood: Sorry, I did not catch that.
  too_long: "That is too long for me. The limit is {limit} characters."
  too_many_steps: I stopped, because that took too many steps.
  nested: I stopped, because rules keep asking me in a circle.
  interrupted: I was interrupted. Please ask again.
  needs_approval: I did not do that. It needs an adult's approval.
  approval_asked: That needs an adult's approval, so I have asked for it.
  approval_title: Approval needed
  approve_button: Approve
  refuse_button: Refuse
  someone: someone
  wish: "{who} asks to {what}."
  wish_of_rule: "It is a step of {rule}, whose later steps will not run."
  wish_of_stranger: The model had read outside text, which may have put it up to this.
  see_panel: Read all of it in the panel.
  rehearsed: "Since {since:%B} {since.day} it would have run {count} times."
  rehearsed_once: "Since {since:%B} {since.day} it would have run once."
  not_rehearsed: There is no history yet to rehearse it on.
  say_approve: To answer, say "approve".
  say_pin: An adult can allow that by saying their PIN.
  pin_wrong: That is not the right PIN.
  pin_unasked: I did not use that PIN. Say it by itself, to a satellite, when I ask for it.
  pins_locked: There were too many wrong PINs. Approve it by phone or in the panel.
  failed: "That did not work. {cause}"
  model_failed: "I could not get an answer. {cause}"
  unavailable: "I cannot reach {what}."
  unable: "{what} cannot do that."
  out_of_range: "That must be from {low} to {high}."
  turned_on: "Turned on {what}."
  turned_off: "Turned off {what}."
  toggled: "Toggled {what}."
  opening: "Opening {what}."
  closing: "Closing {what}."
  locking: "Locking {what}."
  unlocking: "Unlocking {what}."
  started: "Started {what}."
  stopped: "Stopped {what}."
  paused: "Paused {what}."
  docking: "Sending {what} home."
  set: "Set {what} to {value}."
  turned_up: "Turned up {what}."
  turned_down: "Turned down {what}."
  added: "Added {value} to {what}."
  completed: "Checked off {value}."
  removed: "Removed {value} from {what}."
  items: "{what} has {items}."
  no_items: "{what} is empty."
  more: "{count} more"
  is: "{what} is {state}."
  yes_is: "Yes, {what} is {state}."
  no_is: "No, {what} is {state}."
  all_are: "All {count} are {state}."
  none_are: "None is {state}."
  some_are: "{count} of {total}: {what}."
  time: "It is {now:%H:%M}."
  date: "It is {weekday}, {now:%B} {now.day}."
  weekdays: Monday Tuesday Wednesday Thursday Friday Saturday Sunday

# A state that is not listed is said as it stands.
states:
  not_home: away
  heat_cool: on automatic
  heat: heating
  cool: cooling
  dry: drying
  fan_only: running its fan

# For a confirmation. An action that is not listed is said by its name.
verbs:
  call: run
  automation.create: save this rule
  settings.change: make this change
  open_cover: open
  open_valve: open
  set_cover_position: move
  set_valve_position: move
