# A device for ESPHome's `host` platform, with one of everything that needs no hardware.
esphome:
  name: bench
  friendly_name: Bench
  area: Workshop
  devices:
    - {id: annex, name: Annex}

host:
  mac_address: "02:00:00:00:00:01"

logger:

api:
  homeassistant_services: true
  homeassistant_states: true
  actions:
    - action: show
      variables: {message: string, times: int, levels: "float[]"}
      then:
        - text_sensor.template.publish:
            id: shown
            state: !lambda 'return str_sprintf("%s %d %.1f", message.c_str(), times, levels[1]);'

output:
  - {platform: template, id: red, type: float, write_action: [lambda: ""]}
  - {platform: template, id: green, type: float, write_action: [lambda: ""]}
  - {platform: template, id: blue, type: float, write_action: [lambda: ""]}
  - {platform: template, id: cold, type: float, write_action: [lambda: ""]}
  - {platform: template, id: warm, type: float, write_action: [lambda: ""]}

light:
  - {platform: monochromatic, name: Dimmer, output: cold, default_transition_length: 0s}
  - platform: rgb
    name: Strip
    red: red
    green: green
    blue: blue
    default_transition_length: 0s
    effects: [pulse: {name: Pulse}]
  - platform: rgbw
    name: Spot
    red: red
    green: green
    blue: blue
    white: cold
    default_transition_length: 0s
  - platform: rgbw
    name: Locked
    red: red
    green: green
    blue: blue
    white: cold
    color_interlock: true
    default_transition_length: 0s
  - platform: cwww
    name: Tube
    cold_white: cold
    warm_white: warm
    cold_white_color_temperature: 6500 K
    warm_white_color_temperature: 2700 K
    default_transition_length: 0s
  - platform: rgbww
    name: Bulb
    red: red
    green: green
    blue: blue
    cold_white: cold
    warm_white: warm
    cold_white_color_temperature: 6500 K
    warm_white_color_temperature: 2700 K
    default_transition_length: 0s
  - platform: rgbct
    name: Panel
    red: red
    green: green
    blue: blue
    color_temperature: cold
    white_brightness: warm
    cold_white_color_temperature: 6500 K
    warm_white_color_temperature: 2700 K
    default_transition_length: 0s

switch:
  - {platform: template, id: relay, name: Relay, optimistic: true}
  - {platform: template, name: Relay, device_id: annex, optimistic: true}

binary_sensor:
  - {platform: template, name: Powered, device_class: power, lambda: "return id(relay).state;"}

sensor:
  - platform: template
    id: temperature
    name: Temperature
    device_class: temperature
    state_class: measurement
    unit_of_measurement: °C
    accuracy_decimals: 1
    lambda: "return 21.46;"
    update_interval: 1s
  - {platform: homeassistant, name: Outside, entity_id: sensor.outside, internal: false}

text_sensor:
  - {platform: template, id: shown, name: Shown}

button:
  - platform: template
    name: Ring
    on_press:
      - event.trigger: {id: bell, event_type: ring}
      - homeassistant.event: {event: esphome.rang, data: {where: 门口}}
      - homeassistant.action: {action: input_boolean.turn_on, data: {entity_id: input_boolean.rang}}

event:
  - {platform: template, id: bell, name: Bell, device_class: doorbell, event_types: [ring]}

number:
  - {platform: template, name: Level, min_value: 0, max_value: 1, step: 0.1, optimistic: true}

select:
  - {platform: template, name: Mode, options: [Quiet, 强], optimistic: true}

text:
  - {platform: template, name: Note, mode: text, optimistic: true}

cover:
  - {platform: template, name: Garage, device_class: garage, optimistic: true, has_position: true}

valve:
  - {platform: template, name: Tap, device_class: water, optimistic: true}

lock:
  - {platform: template, name: Door, optimistic: true}

fan:
  - platform: template
    name: Fan
    speed_count: 4
    has_oscillating: true
    has_direction: true
    preset_modes: [Night]

alarm_control_panel:
  - {platform: template, name: Alarm, codes: ["1234"]}

climate:
  - platform: bang_bang
    name: Heating
    sensor: temperature
    default_target_temperature_low: 19 °C
    default_target_temperature_high: 23 °C
    heat_action: [lambda: ""]
    idle_action: [lambda: ""]
    away_config: {default_target_temperature_low: 15 °C, default_target_temperature_high: 18 °C}

water_heater:
  - platform: template
    name: Boiler
    optimistic: true
    current_temperature: !lambda "return 45.0f;"
    target_temperature: !lambda "return {};"
    supported_modes: ["OFF", ECO, GAS]
    visual: {min_temperature: 30, max_temperature: 70}
