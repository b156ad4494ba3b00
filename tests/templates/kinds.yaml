# One or more template entities of each domain. `shows`, `ran`, `changes`, `response` and `refused`
# are what Home Assistant 2026.12.2 did. NOW stands for the present time.

sensor.plain:
  settings: {state: "{{ 21.50 }}", unit_of_measurement: °F, device_class: temperature, state_class: measurement, picture: "/a.png"}
  shows: {state: "-5.83333333333333", state_class: measurement, unit_of_measurement: °C, device_class: temperature, entity_picture: "/a.png"}

sensor.moment:
  settings: {state: "{{ '2027-01-02T03:04:05+08:00' }}", device_class: timestamp}
  shows: {state: "2027-01-01T19:04:05+00:00", device_class: timestamp}

sensor.listed:
  settings: {state: "{{ [1, 2] }}", attributes: "{{ dict(a=1, b='x') }}"}
  shows: {state: "[1, 2]", a: 1, b: x}

binary_sensor.wet:
  settings: {state: "{{ 'yes' }}", device_class: moisture}
  shows: {state: "on", device_class: moisture}

alarm_control_panel.alarm:
  settings: {code_arm_required: false}
  scripts: [disarm, arm_away, arm_night, trigger]
  shows: {state: unknown, code_format: number, changed_by: null, code_arm_required: false, assumed_state: true, supported_features: 14}
  calls:
    - verb: alarm_arm_away
      ran: [{code: null, script: arm_away}]
      changes: {state: armed_away}
    - verb: alarm_disarm
      data: {code: "12"}
      ran: [{code: 12, script: disarm}]
      changes: {state: disarmed}
    - verb: alarm_arm_home
      refused: true

button.bell:
  settings: {}
  scripts: [press]
  shows: {state: unknown}
  calls:
    - verb: press
      ran: [{script: press}]
      changes: {state: NOW}

lock.door:
  settings: {code_format: "{{ '[0-9]{2}' }}"}
  scripts: [lock, unlock, open]
  shows: {state: unknown, code_format: "[0-9]{2}", assumed_state: true, supported_features: 1}
  calls:
    - verb: unlock
      data: {code: "12"}
      ran: [{code: 12, script: unlock}]
      changes: {state: unlocked}
    - verb: lock
      data: {code: x}
      refused: true
    - verb: open
      data: {code: "34"}
      ran: [{code: 34, script: open}]
      changes: {state: open}

number.level:
  settings: {min: "{{ 1 }}", max: 10, step: 0.5, unit_of_measurement: m}
  scripts: [set_value]
  shows: {state: unknown, min: 1.0, max: 10.0, step: 0.5, mode: auto, unit_of_measurement: m, assumed_state: true}
  calls:
    - verb: set_value
      data: {value: 2.5}
      ran: [{script: set_value, value: 2.5}]
      changes: {state: "2.5"}
    - verb: set_value
      data: {value: 11}
      refused: true

number.told_level:
  settings: {state: "{{ 3 }}"}
  scripts: [set_value]
  shows: {state: "3.0", min: 0.0, max: 100.0, step: 1.0, mode: auto}
  calls:
    - verb: set_value
      data: {value: 4}
      ran: [{script: set_value, value: 4.0}]
      changes: {}

select.choice:
  settings: {options: "{{ ['a', 'b'] }}"}
  scripts: [select_option]
  shows: {state: unknown, options: [a, b], assumed_state: true}
  calls:
    - verb: select_option
      data: {option: b}
      ran: [{option: b, script: select_option}]
      changes: {state: b}
    - verb: select_next
      ran: [{option: a, script: select_option}]
      changes: {state: a}

switch.plug:
  settings: {}
  scripts: [turn_on, turn_off]
  shows: {state: unknown, assumed_state: true}
  calls:
    - verb: turn_on
      ran: [{script: turn_on}]
      changes: {state: "on"}
    - verb: toggle
      ran: [{script: turn_off}]
      changes: {state: "off"}

switch.told_plug:
  settings: {state: "{{ false }}"}
  scripts: [turn_on, turn_off]
  shows: {state: "off"}
  calls:
    - verb: turn_on
      ran: [{script: turn_on}]
      changes: {}

cover.blind:
  settings: {device_class: blind}
  scripts: [set_cover_position, stop_cover, set_cover_tilt_position]
  shows: {state: unknown, open_tilt_position: 100, closed_tilt_positions: [0], is_closed: null, assumed_state: true, device_class: blind, supported_features: 255}
  calls:
    - verb: open_cover
      ran: [{position: 100, script: set_cover_position}]
      changes: {state: open, is_closed: false, current_position: 100}
    - verb: set_cover_position
      data: {position: 30}
      ran: [{position: 30, script: set_cover_position}]
      changes: {current_position: 30}
    - verb: set_cover_tilt_position
      data: {tilt_position: 20}
      ran: [{script: set_cover_tilt_position, tilt: 20}]
      changes: {current_tilt_position: 20}
    - verb: stop_cover
      ran: [{script: stop_cover}]
      changes: {}
    - verb: close_cover
      ran: [{position: 0, script: set_cover_position}]
      changes: {state: closed, is_closed: true, current_position: 0}

cover.gate:
  settings: {state: "{{ 'open' }}"}
  scripts: [open_cover, close_cover]
  shows: {state: open, is_closed: false, current_position: 100, supported_features: 3}
  calls:
    - verb: close_cover
      ran: [{script: close_cover}]
      changes: {}

cover.moving:
  settings: {state: "{{ 'closing' }}", position: "{{ 40 }}"}
  scripts: [open_cover, close_cover]
  shows: {state: closing, is_closed: false, current_position: 40.0, supported_features: 3}

fan.fan:
  settings: {speed_count: 4, preset_modes: [eco]}
  scripts: [turn_on, turn_off, set_percentage, set_preset_mode, set_oscillating, set_direction]
  shows: {state: unknown, preset_modes: [eco], direction: null, oscillating: null, percentage: null, percentage_step: 25.0, preset_mode: null, assumed_state: true, supported_features: 63}
  calls:
    - verb: turn_on
      data: {percentage: 50}
      ran: [{percentage: 50, preset_mode: null, script: turn_on}, {percentage: 50, script: set_percentage}]
      changes: {state: "on", percentage: 50}
    - verb: set_preset_mode
      data: {preset_mode: eco}
      ran: [{preset_mode: eco, script: set_preset_mode}]
      changes: {preset_mode: eco}
    - verb: oscillate
      data: {oscillating: true}
      ran: [{oscillating: true, script: set_oscillating}]
      changes: {oscillating: true}
    - verb: set_direction
      data: {direction: reverse}
      ran: [{direction: reverse, script: set_direction}]
      changes: {direction: reverse}
    - verb: turn_off
      ran: [{script: turn_off}]
      changes: {state: "off"}

light.dimmer:
  settings: {}
  scripts: [turn_on, turn_off, set_level]
  shows: {state: unknown, supported_color_modes: [brightness], color_mode: null, brightness: null, assumed_state: true, supported_features: 0}
  calls:
    - verb: turn_on
      ran: [{script: turn_on}]
      changes: {state: "on", color_mode: brightness}
    - verb: turn_on
      data: {brightness: 128}
      ran: [{brightness: 128, script: set_level}]
      changes: {brightness: 128}
    - verb: turn_off
      ran: [{script: turn_off}]
      changes: {state: "off", color_mode: null, brightness: null}

light.colours:
  settings: {}
  scripts: [turn_on, turn_off, set_level, set_temperature, set_hs]
  shows: {state: unknown, min_color_temp_kelvin: 2000, max_color_temp_kelvin: 6535, supported_color_modes: [color_temp, hs], color_mode: null, brightness: null, color_temp_kelvin: null, hs_color: null, rgb_color: null, xy_color: null, assumed_state: true, supported_features: 0}
  calls:
    - verb: turn_on
      data: {hs_color: [120, 50], brightness: 10}
      ran: [{brightness: 10, h: 120, hs: [120.0, 50.0], s: 50, script: set_hs}]
      changes: {state: "on", color_mode: hs, brightness: 10, hs_color: [120.0, 50.0], rgb_color: [128, 255, 128], xy_color: [0.245, 0.545]}
    - verb: turn_on
      data: {color_temp_kelvin: 4000}
      ran: [{color_temp: 250, color_temp_kelvin: 4000, script: set_temperature}]
      changes: {color_mode: color_temp, color_temp_kelvin: 4000, hs_color: [26.812, 34.87], rgb_color: [255, 206, 166], xy_color: [0.42, 0.365]}

light.told_light:
  settings: {state: "{{ true }}", level: "{{ 77 }}", rgb: "({{ 255 }}, 0, 10)", effect_list: "{{ ['x'] }}", effect: x, supports_transition: "{{ true }}"}
  scripts: [turn_on, turn_off, set_level, set_rgb, set_effect]
  shows: {state: "on", effect_list: [x], supported_color_modes: [rgb], effect: x, color_mode: rgb, brightness: 77, hs_color: [357.647, 100.0], rgb_color: [255, 0, 10], xy_color: [0.698, 0.298], supported_features: 36}
  calls:
    - verb: turn_on
      data: {rgb_color: [1, 2, 3]}
      ran: [{b: 3, g: 2, r: 1, rgb: [1, 2, 3], script: set_rgb}]
      changes: {}
    - verb: turn_on
      data: {effect: x}
      ran: [{effect: x, script: set_effect}]
      changes: {}
    - verb: turn_off
      data: {transition: 2}
      ran: [{script: turn_off, transition: 2.0}]
      changes: {}

vacuum.robot:
  settings: {fan_speeds: [low, high]}
  scripts: [start, pause, return_to_base, set_fan_speed]
  shows: {state: unknown, fan_speed_list: [low, high], fan_speed: null, assumed_state: true, supported_features: 12340}
  calls:
    - verb: start
      ran: [{script: start}]
      changes: {state: cleaning}
    - verb: set_fan_speed
      data: {fan_speed: high}
      ran: [{fan_speed: high, script: set_fan_speed}]
      changes: {fan_speed: high}
    - verb: return_to_base
      ran: [{script: return_to_base}]
      changes: {state: returning}

climate.heating:
  settings: {hvac_modes: "{{ ['off', 'heat'] }}", current_temperature: "{{ 19.26 }}", fan_modes: "{{ ['low', 'high'] }}", target_temperature_step: 0.5}
  scripts: [set_hvac_mode, set_temperature, set_fan_mode]
  shows: {state: unknown, hvac_modes: ["off", heat], temperature_unit: °C, min_temp: 7, max_temp: 35, target_temp_step: 0.5, fan_modes: [low, high], current_temperature: 19.3, temperature: null, target_temp_high: null, target_temp_low: null, fan_mode: null, assumed_state: true, supported_features: 395}
  calls:
    - verb: set_hvac_mode
      data: {hvac_mode: heat}
      ran: [{hvac_mode: heat, script: set_hvac_mode}]
      changes: {state: heat}
    - verb: set_temperature
      data: {temperature: 21.3}
      ran: [{hvac_mode: null, script: set_temperature, temperature: 21.5}]
      changes: {temperature: 21.5}
    - verb: set_fan_mode
      data: {fan_mode: high}
      ran: [{fan_mode: high, script: set_fan_mode}]
      changes: {fan_mode: high}
    - verb: turn_off
      ran: [{hvac_mode: "off", script: set_hvac_mode}]
      changes: {state: "off"}

water_heater.boiler:
  settings: {operation_list: "{{ ['eco', 'gas'] }}", current_temperature: "{{ 50 }}"}
  scripts: [set_operation_mode, set_temperature, turn_away_mode_on, turn_away_mode_off]
  shows: {state: unknown, min_temp: 43.3, max_temp: 60.0, temperature_unit: °C, operation_list: [eco, gas], current_temperature: 50.0, temperature: null, target_temp_high: null, target_temp_low: null, operation_mode: null, away_mode: "off", assumed_state: true, supported_features: 7}
  calls:
    - verb: set_operation_mode
      data: {operation_mode: eco}
      ran: [{operation_mode: eco, script: set_operation_mode}]
      changes: {state: eco, operation_mode: eco}
    - verb: set_temperature
      data: {temperature: 55}
      ran: [{operation_mode: null, script: set_temperature, temperature: 55.0}]
      changes: {temperature: 55.0}
    - verb: set_away_mode
      data: {away_mode: true}
      ran: [{script: turn_away_mode_on}]
      changes: {away_mode: "on"}

media_player.radio:
  settings: {media_title: "{{ 'News' }}", source_list: "{{ ['FM', 'AM'] }}"}
  scripts: [turn_on, turn_off, media_play, media_pause, volume_set, select_source]
  shows: {state: unknown, source_list: [FM, AM], media_title: News, assumed_state: true, supported_features: 18821}
  calls:
    - verb: turn_on
      ran: [{script: turn_on}]
      changes: {state: "on"}
    - verb: media_play
      ran: [{script: media_play}]
      changes: {state: playing}
    - verb: volume_set
      data: {volume_level: 0.5}
      ran: [{script: volume_set, volume_level: 0.5}]
      changes: {volume_level: 0.5}
    - verb: select_source
      data: {source: AM}
      ran: [{script: select_source, source: AM}]
      changes: {source: AM}
    - verb: turn_off
      ran: [{script: turn_off}]
      changes: {state: "off", volume_level: null, media_title: null, source: null}

device_tracker.car:
  settings: {latitude: "{{ 10.5 }}", longitude: "{{ 20 }}", location_accuracy: 5}
  shows: {state: not_home, tracking_type: position, in_zones: [], source_type: gps, latitude: 10.5, longitude: 20.0, gps_accuracy: 5.0}

event.knock:
  settings: {event_type: "{{ 'twice' }}", event_types: "{{ ['once', 'twice'] }}"}
  shows: {state: NOW, event_types: [once, twice], event_type: twice}

update.firmware:
  settings: {installed_version: "{{ '1.10' }}", latest_version: "{{ '1.11.0' }}", title: Lamp, specific_version: true}
  scripts: [install]
  shows: {state: "on", auto_update: false, display_precision: 0, installed_version: "1.1", in_progress: false, latest_version: "1.11.0", release_summary: null, release_url: null, skipped_version: null, title: Lamp, update_percentage: null, supported_features: 3}
  calls:
    - verb: install
      data: {version: "1.12"}
      ran: [{backup: false, script: install, specific_version: 1.12}]
      changes: {}

weather.sky:
  settings: {condition_template: "{{ 'rainy' }}", temperature_template: "{{ 70 }}", humidity_template: "{{ 55.6 }}", temperature_unit: °F, wind_speed_template: "{{ 3 }}", wind_speed_unit: m/s, wind_bearing_template: NW, attribution_template: Me, forecast_daily_template: "{{ [dict(datetime='2027-01-01T00:00:00+00:00', temperature=50, templow=41, condition='sunny')] }}"}
  shows: {state: rainy, temperature_unit: °C, pressure_unit: hPa, wind_speed_unit: km/h, visibility_unit: km, precipitation_unit: mm, temperature: 21.1, humidity: 56, wind_bearing: NW, wind_speed: 10.8, attribution: Me, supported_features: 1}
  calls:
    - verb: get_forecasts
      data: {type: daily}
      response: {weather.sky: {forecast: [{datetime: "2027-01-01T00:00:00+00:00", temperature: 10.0, templow: 5.0, condition: sunny}]}}
    - verb: get_forecasts
      data: {type: hourly}
      refused: true
