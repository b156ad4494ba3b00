blueprint:
  name: Evening summary
  description: >-
    The agent tells what is still open, unlocked or on, and what tomorrow brings.
  domain: automation
  input:
    at:
      name: Time
      default: "21:30:00"
      selector: {time: }
    weekdays:
      name: Days
      default: [mon, tue, wed, thu, fri, sat, sun]
      selector: {select: {options: [mon, tue, wed, thu, fri, sat, sun], multiple: true}}
    calendars:
      name: Calendars
      default: []
      selector: {entity: {filter: {domain: calendar}, multiple: true}}
    wording:
      name: What to say
      description: Write both in your own language, and the model answers in it.
      input:
        request:
          name: What to ask of the model
          default: >-
            Sum up the facts above for the household before bed, in at most four sentences.
            Begin with anything that is open or unlocked. Use no tools.
          selector: {template: }
        fallback:
          name: What to say when the model is down
          default: Good night. Please check the doors and the lights.
          selector: {template: }
        patience:
          name: How long to wait for the model
          default: {seconds: 60}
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

variables:
  calendars: !input calendars
  satellites: !input satellites
  notifiers: !input notifiers
  agenda: {}
triggers:
  - trigger: time
    at: !input at
    weekday: !input weekdays
actions:
  - action: calendar.get_events
    enabled: "{{ calendars | length > 0 }}"
    continue_on_error: true
    response_variable: agenda
    target: {entity_id: !input calendars}
    data:
      start_date_time: "{{ today_at() + timedelta(days=1) }}"
      end_date_time: "{{ today_at() + timedelta(days=2) }}"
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
        {% macro names(found) -%}
        {{ (found | map(attribute='name') | sort)[:20] | join(', ') or 'none' }}
        {%- endmacro -%}
        {% set ways_in = ['door', 'garage', 'garage_door', 'gate', 'opening', 'window'] -%}
        Open: {{ names((states.binary_sensor | list + states.cover | list)
          | selectattr('attributes.device_class', 'in', ways_in)
          | selectattr('state', 'in', ['on', 'open'])) }}
        Not locked: {{ names(states.lock | selectattr('state', 'in', ['unlocked', 'open', 'jammed'])) }}
        Lights on: {{ names(states.light | selectattr('state', 'eq', 'on')) }}
        {% for calendar in agenda.values() %}{% for event in calendar.events[:20] -%}
        Tomorrow, {{ event.start[11:16] or 'all day' }}: {{ event.summary | truncate(200) }}
        {% endfor %}{% endfor -%}
        {{ request }}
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
