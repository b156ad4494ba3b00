blueprint:
  name: Low batteries
  description: >-
    Lists the batteries that are running low, if there are any.
  domain: automation
  input:
    at:
      name: Time
      default: "18:00:00"
      selector: {time: }
    weekdays:
      name: Days
      default: [mon, tue, wed, thu, fri, sat, sun]
      selector: {select: {options: [mon, tue, wed, thu, fri, sat, sun], multiple: true}}
    below:
      name: Low below
      default: 20
      selector: {number: {min: 1, max: 100, unit_of_measurement: "%"}}
    exclude:
      name: Leave out
      description: Such as phones, which are charged every day.
      default: []
      selector: {entity: {filter: {device_class: battery}, multiple: true}}
    message:
      name: Message
      description: The variable `low` lists their names, each with its level if it has one.
      default: "Low batteries: {{ low | join(', ') }}."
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

variables:
  below: !input below
  exclude: !input exclude
  satellites: !input satellites
  notifiers: !input notifiers
  low: >-
    {% set found = namespace(names=[]) %}
    {% for one in states.sensor | list + states.binary_sensor | list
       if one.attributes.get('device_class') == 'battery'
       and one.entity_id not in [exclude] | flatten %}
      {% if one.state == 'on' %}
        {% set found.names = found.names + [one.name] %}
      {% elif one.state | float(100) < below %}
        {% set found.names = found.names + ['%s (%d%%)' % (one.name, one.state | float)] %}
      {% endif %}
    {% endfor %}
    {{ found.names | sort }}
triggers:
  - trigger: time
    at: !input at
    weekday: !input weekdays
conditions:
  - "{{ low | length > 0 }}"
actions:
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
