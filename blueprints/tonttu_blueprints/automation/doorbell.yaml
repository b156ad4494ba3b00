blueprint:
  name: Doorbell
  description: >-
    The agent says that someone is at the door, in words of its own.
  domain: automation
  input:
    bell:
      name: Doorbell
      selector: {entity: {filter: {domain: [binary_sensor, event, button, input_button]}}}
    quiet_for:
      name: Ignore further rings for
      default: {seconds: 30}
      selector: {duration: }
    wording:
      name: What to say
      description: Write both in your own language, and the model answers in it.
      input:
        request:
          name: What to ask of the model
          default: >-
            The doorbell has just rung. Tell the household so in one short sentence. You do not
            know who it is. Use no tools.
          selector: {template: }
        fallback:
          name: What to say when the model is down
          default: Someone is at the door.
          selector: {template: }
        patience:
          name: How long to wait for the model
          default: {seconds: 5}
          selector: {duration: }
    delivery:
      name: Where to say it
      description: With neither, the message is shown as a notification in the panel.
      input:
        satellites:
          name: Satellites
          default: []
          selector: {entity: {filter: {domain: assist_satellite}, multiple: true}}
        notifiers:
          name: Phones and displays
          default: []
          selector: {entity: {filter: {domain: notify}, multiple: true}}

max_exceeded: silent
variables:
  satellites: !input satellites
  notifiers: !input notifiers
triggers:
  - trigger: state
    entity_id: !input bell
    not_from: unavailable
    not_to: ["off", unknown, unavailable]
conditions:
  # A bell that is discovered again comes back with the time of its last ring.
  - "{{ trigger.from_state is not defined or trigger.from_state is not none }}"
actions:
  - variables:
      request: !input request
      fallback: !input fallback
      answer: {text: ""}
  - action: agent.prompt
    continue_on_error: true
    response_variable: answer
    data:
      timeout: !input patience
      prompt: "{{ request }}"
  - variables:
      message: "{{ answer.text | trim or fallback }}"
  - parallel:
      - action: assist_satellite.announce
        enabled: "{{ satellites | length > 0 }}"
        continue_on_error: true
        target: {entity_id: !input satellites}
        data: {message: "{{ message }}"}
      - action: notify.send_message
        enabled: "{{ notifiers | length > 0 }}"
        continue_on_error: true
        target: {entity_id: !input notifiers}
        data: {message: "{{ message }}"}
      - action: persistent_notification.create
        enabled: "{{ not satellites and not notifiers }}"
        data: {message: "{{ message }}", notification_id: "{{ this.entity_id }}"}
  - delay: !input quiet_for
