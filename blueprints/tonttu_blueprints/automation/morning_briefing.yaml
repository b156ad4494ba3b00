blueprint:
  name: Morning briefing
  description: >-
    The agent tells of the day's weather, appointments and things to do.
  domain: automation
  input:
    at:
      name: Time
      default: "07:30:00"
      selector: {time: }
    weekdays:
      name: Days
      default: [mon, tue, wed, thu, fri, sat, sun]
      selector: {select: {options: [mon, tue, wed, thu, fri, sat, sun], multiple: true}}
    weather:
      name: Weather
      default: ""
      selector: {entity: {filter: {domain: weather}}}
    calendars:
      name: Calendars
      default: []
      selector: {entity: {filter: {domain: calendar}, multiple: true}}
    lists:
      name: To-do lists
      default: []
      selector: {entity: {filter: {domain: todo}, multiple: true}}
    wording:
      name: What to say
      description: Write both in your own language, and the model answers in it.
      input:
        request:
          name: What to ask of the model
          default: >-
            Give the household a friendly morning briefing of at most four sentences, from the
            facts above alone. Use no tools.
          selector: {template: }
        fallback:
          name: What to say when the model is down
          default: Good morning.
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
  weather: !input weather
  calendars: !input calendars
  lists: !input lists
  satellites: !input satellites
  notifiers: !input notifiers
  forecasts: {}
  agenda: {}
  chores: {}
triggers:
  - trigger: time
    at: !input at
    weekday: !input weekdays
actions:
  - action: weather.get_forecasts
    enabled: >-
      {{ weather and (state_attr(weather, 'supported_features') or 0) | bitwise_and(1) > 0 }}
    continue_on_error: true
    response_variable: forecasts
    target: {entity_id: !input weather}
    data: {type: daily}
  - action: calendar.get_events
    enabled: "{{ calendars | length > 0 }}"
    continue_on_error: true
    response_variable: agenda
    target: {entity_id: !input calendars}
    data:
      start_date_time: "{{ now() }}"
      end_date_time: "{{ today_at() + timedelta(days=1) }}"
  - action: todo.get_items
    enabled: "{{ lists | length > 0 }}"
    continue_on_error: true
    response_variable: chores
    target: {entity_id: !input lists}
    data: {status: needs_action}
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
        {% if weather and has_value(weather) -%}
        Weather now: {{ states(weather) }}, {{ state_attr(weather, 'temperature') }}
        {{- state_attr(weather, 'temperature_unit') or '' }}
        {% endif -%}
        {% for one in forecasts.values() if one.forecast -%}
        Forecast: {{ one.forecast[0] | to_json }}
        {% endfor -%}
        {% for calendar in agenda.values() %}{% for event in calendar.events[:20] -%}
        Today, {{ event.start[11:16] or 'all day' }}: {{ event.summary | truncate(200) }}
        {% endfor %}{% endfor -%}
        {% for list in chores.values() %}{% for item in list['items'][:10] -%}
        To do: {{ item.summary | truncate(200) }}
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
