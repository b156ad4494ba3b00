blueprint:
  name: Door left open
  description: >-
    The agent reminds the household of a door or window that has stood open for a while.
  domain: automation
  input:
    door:
      name: Door or window
      selector: {entity: {filter: {domain: [binary_sensor, cover]}}}
    open_for:
      name: Remind after, and then every
      default: {minutes: 10}
      selector: {duration: }
    reminders:
      name: Reminders at most
      default: 3
      selector: {number: {min: 1, max: 100}}
    wording:
      name: What to say
      description: Write both in your own language, and the model answers in it.
      input:
        request:
          name: What to ask of the model
          default: >-
            Remind the household of this in one short, kind sentence. Use no tools.
          selector: {template: }
        fallback:
          name: What to say when the model is down
          default: "{{ name }} is still open."
          selector: {template: }
        patience:
          name: How long to wait for the model
          default: {seconds: 30}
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

mode: restart
variables:
  door: !input door
  satellites: !input satellites
  notifiers: !input notifiers
  name: "{{ state_attr(door, 'friendly_name') or door }}"
triggers:
  - trigger: state
    entity_id: !input door
    to: ["on", open]
    for: !input open_for
actions:
  - repeat:
      count: !input reminders
      sequence:
        - variables:
            request: !input request
            fallback: !input fallback
            answer: {text: ""}
        - action: agent.prompt
          continue_on_error: true
          response_variable: answer
          data:
            timeout: !input patience
            prompt: |
              "{{ name }}" has been open for {{ time_since(states[door].last_changed) }}.
              {{ request }}
        - variables:
            message: "{{ answer.text | trim or fallback }}"
        - if: "{{ not is_state(door, ['on', 'open']) }}"
          then: {stop: It was closed while the model thought.}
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
        - wait_template: "{{ not is_state(door, ['on', 'open']) }}"
          timeout: !input open_for
        - if: "{{ wait.completed }}"
          then: {stop: It has been closed.}
