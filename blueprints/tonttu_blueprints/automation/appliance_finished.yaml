blueprint:
  name: Appliance finished
  description: >-
    Says when a washing machine, dryer or dishwasher is done, by the power that it draws.
  domain: automation
  input:
    power:
      name: Power sensor
      selector: {entity: {filter: {domain: sensor, device_class: power}}}
    running_above:
      name: Running above
      default: 10
      selector: {number: {min: 0, max: 5000, unit_of_measurement: W}}
    running_for:
      name: Running for at least
      default: {minutes: 2}
      selector: {duration: }
    idle_below:
      name: Idle below
      default: 5
      selector: {number: {min: 0, max: 5000, unit_of_measurement: W}}
    idle_for:
      name: Idle for at least
      description: Longer than the longest pause in its programmes.
      default: {minutes: 5}
      selector: {duration: }
    message:
      name: Message
      default: The appliance has finished.
      selector: {template: }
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
  - trigger: numeric_state
    entity_id: !input power
    above: !input running_above
    for: !input running_for
actions:
  - wait_for_trigger:
      - trigger: numeric_state
        entity_id: !input power
        below: !input idle_below
        for: !input idle_for
  - variables:
      message: !input message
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
