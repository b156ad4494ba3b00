# What Home Assistant 2026.12.2 made of these entities, by unit system and domain.
# `is` holds an entity's fields. A call is the action and its data, and then either the method
# that the entity got and its arguments, or `refused`. Fields and methods have Tonttu's names.
# Left out: `entity_picture`, capabilities that are null, and the calls in test_differences.py.

metric:
  light:
    - is: {}
      state: unknown
      attributes: {supported_color_modes: [onoff], color_mode: null, supported_features: 0}
      calls:
        - [toggle, {}, turn_on, {}]
    - is: {is_on: true}
      state: 'on'
      attributes: {supported_color_modes: [onoff], color_mode: onoff, supported_features: 0}
      calls:
        - [turn_on, {brightness: 9, rgb_color: [1, 2, 3], effect: x, transition: 2, flash: long},
            turn_on, {}]
        - [turn_on, {brightness: 0}, turn_off, {}]
        - [toggle, {}, turn_off, {}]
        - [turn_off, {transition: 1}, turn_off, {}]
    - is: {is_on: true, supported_color_modes: [brightness], brightness: 100, features: 44, effect_list: [
            Pulse], effect: Pulse}
      state: 'on'
      attributes: {effect_list: [Pulse], supported_color_modes: [brightness], effect: Pulse, color_mode: brightness,
          brightness: 100, supported_features: 44}
      calls:
        - [turn_on, {brightness_pct: 50}, turn_on, {brightness: 128}]
        - [turn_on, {brightness_pct: 0.1}, turn_off, {}]
        - [turn_on, {brightness: 300}, turn_on, {brightness: 255}]
        - [turn_on, {brightness: '7'}, turn_on, {brightness: 7}]
        - [turn_on, {brightness_step: -30}, turn_on, {brightness: 70}]
        - [turn_on, {brightness_step: -200, transition: 2}, turn_off, {transition: 2.0}]
        - [turn_on, {brightness_step_pct: 10}, turn_on, {brightness: 125}]
        - [turn_on, {brightness_step_pct: 500}, turn_on, {brightness: 255}]
        - [turn_on, {effect: Pulse, flash: short, transition: '1.5'}, turn_on, {effect: Pulse, flash: short,
              transition: 1.5}]
        - [turn_on, {profile: relax}, turn_on, {brightness: 144}]
        - [turn_on, {white: 9}, turn_on, {}]
        - [turn_on, {brightness: 1, brightness_pct: 1}, refused]
        - [turn_on, {brightness_pct: 101}, refused]
        - [turn_on, {rgb_color: [1, 2]}, refused]
        - [turn_on, {rgb_color: [256, 0, 0]}, refused]
        - [turn_on, {rgb_color: [1, 2, 3], hs_color: [1, 2]}, refused]
        - [turn_on, {flash: forever}, refused]
        - [toggle, {brightness: 5, transition: 3}, turn_off, {transition: 3.0}]
    - is: {is_on: false, supported_color_modes: [color_temp, hs], brightness: 100, color_mode: hs, hs_color: [
            1, 2], features: 4, effect_list: [Pulse], effect: Pulse}
      state: 'off'
      attributes: {min_color_temp_kelvin: 2000, max_color_temp_kelvin: 6535, effect_list: [Pulse], supported_color_modes: [
            color_temp, hs], effect: null, color_mode: null, brightness: null, color_temp_kelvin: null,
          hs_color: null, rgb_color: null, xy_color: null, supported_features: 4}
      calls:
        - [turn_on, {brightness_step_pct: 10}, turn_on, {brightness: 26}]
        - [toggle, {brightness: 5}, turn_on, {brightness: 5}]
    - is: {is_on: true, supported_color_modes: [hs], brightness: 200, hs_color: [30.5, 80]}
      state: 'on'
      attributes: {supported_color_modes: [hs], color_mode: hs, brightness: 200, hs_color: [30.5, 80], rgb_color: [
            255, 155, 51], xy_color: [0.562, 0.394], supported_features: 0}
      calls:
        - [turn_on, {rgb_color: [255, 100, 20]}, turn_on, {hs_color: [20.426, 92.157]}]
        - [turn_on, {xy_color: [0.2, 0.6]}, turn_on, {hs_color: [131.314, 68.627]}]
        - [turn_on, {color_temp_kelvin: 3000}, turn_on, {hs_color: [27.825, 56.895]}]
        - [turn_on, {rgbw_color: [100, 0, 30, 60]}, turn_on, {hs_color: [342.581, 62.0]}]
        - [turn_on, {rgbww_color: [100, 0, 30, 60, 200]}, turn_on, {hs_color: [12.081, 74.5]}]
        - [turn_on, {color_name: Sky Blue}, turn_on, {hs_color: [197.4, 42.553]}]
    - is: {is_on: true, supported_color_modes: [xy], brightness: 200, xy_color: [0.5, 0.4]}
      state: 'on'
      attributes: {supported_color_modes: [xy], color_mode: xy, brightness: 200, hs_color: [32.484, 61.569],
          rgb_color: [255, 183, 98], xy_color: [0.5, 0.4], supported_features: 0}
      calls:
        - [turn_on, {rgb_color: [255, 100, 20]}, turn_on, {xy_color: [0.64, 0.345]}]
        - [turn_on, {hs_color: [200, 70]}, turn_on, {xy_color: [0.168, 0.247]}]
        - [turn_on, {color_temp_kelvin: 3000}, turn_on, {xy_color: [0.496, 0.383]}]
        - [turn_on, {rgbw_color: [100, 0, 30, 60]}, turn_on, {xy_color: [0.507, 0.275]}]
        - [turn_on, {rgbww_color: [100, 0, 30, 60, 200]}, turn_on, {xy_color: [0.608, 0.334]}]
        - [turn_on, {color_name: Sky Blue}, turn_on, {xy_color: [0.22, 0.293]}]
    - is: {is_on: true, supported_color_modes: [rgb], brightness: 200, rgb_color: [128, 64, 0]}
      state: 'on'
      attributes: {supported_color_modes: [rgb], color_mode: rgb, brightness: 200, hs_color: [30.0, 100.0],
          rgb_color: [128, 64, 0], xy_color: [0.604, 0.381], supported_features: 0}
      calls:
        - [turn_on, {hs_color: [200, 70]}, turn_on, {rgb_color: [77, 195, 255]}]
        - [turn_on, {xy_color: [0.2, 0.6]}, turn_on, {rgb_color: [80, 255, 113]}]
        - [turn_on, {color_temp_kelvin: 3000}, turn_on, {rgb_color: [255, 177, 110]}]
        - [turn_on, {rgbw_color: [100, 0, 30, 60]}, turn_on, {rgb_color: [100, 38, 56]}]
        - [turn_on, {rgbww_color: [100, 0, 30, 60, 200]}, turn_on, {rgb_color: [200, 81, 51]}]
        - [turn_on, {color_name: Sky Blue}, turn_on, {rgb_color: [135, 206, 235]}]
    - is: {is_on: true, supported_color_modes: [rgbw], brightness: 200, rgbw_color: [128, 64, 0, 40]}
      state: 'on'
      attributes: {supported_color_modes: [rgbw], color_mode: rgbw, brightness: 200, hs_color: [30.0, 76.562],
          rgb_color: [128, 79, 30], xy_color: [0.543, 0.393], rgbw_color: [128, 64, 0, 40], supported_features: 0}
      calls:
        - [turn_on, {rgb_color: [255, 100, 20]}, turn_on, {rgbw_color: [255, 87, 0, 22]}]
        - [turn_on, {hs_color: [200, 70]}, turn_on, {rgbw_color: [0, 169, 255, 110]}]
        - [turn_on, {xy_color: [0.2, 0.6]}, turn_on, {rgbw_color: [0, 255, 48, 117]}]
        - [turn_on, {color_temp_kelvin: 3000}, turn_on, {rgbw_color: [255, 118, 0, 193]}]
        - [turn_on, {rgbww_color: [100, 0, 30, 60, 200]}, turn_on, {rgbw_color: [200, 40, 0, 68]}]
        - [turn_on, {color_name: Sky Blue}, turn_on, {rgbw_color: [0, 124, 174, 235]}]
    - is: {is_on: true, supported_color_modes: [rgbww], brightness: 200, rgbww_color: [128, 64, 0, 40,
            90]}
      state: 'on'
      attributes: {supported_color_modes: [rgbww], color_mode: rgbww, brightness: 200, hs_color: [29.735, 88.281],
          rgb_color: [128, 71, 15], xy_color: [0.577, 0.388], rgbww_color: [128, 64, 0, 40, 90], supported_features: 0}
      calls:
        - [turn_on, {rgb_color: [255, 100, 20]}, turn_on, {rgbww_color: [255, 83, 0, 55, 55]}]
        - [turn_on, {hs_color: [200, 70]}, turn_on, {rgbww_color: [0, 163, 255, 89, 89]}]
        - [turn_on, {xy_color: [0.2, 0.6]}, turn_on, {rgbww_color: [0, 255, 99, 103, 103]}]
        - [turn_on, {color_temp_kelvin: 3000}, turn_on, {rgbww_color: [0, 0, 0, 96, 104]}]
        - [turn_on, {rgbw_color: [100, 0, 30, 60]}, turn_on, {rgbww_color: [85, 0, 59, 100, 100]}]
        - [turn_on, {color_name: Sky Blue}, turn_on, {rgbww_color: [0, 150, 235, 182, 182]}]
    - is: {is_on: true, supported_color_modes: [color_temp], brightness: 200, color_temp_kelvin: 2700}
      state: 'on'
      attributes: {min_color_temp_kelvin: 2000, max_color_temp_kelvin: 6535, supported_color_modes: [color_temp],
          color_mode: color_temp, brightness: 200, color_temp_kelvin: 2700, hs_color: [28.395, 65.723],
          rgb_color: [255, 167, 87], xy_color: [0.525, 0.388], supported_features: 0}
      calls:
        - [turn_on, {rgb_color: [255, 100, 20]}, turn_on, {color_temp_kelvin: 2557}]
        - [turn_on, {hs_color: [200, 70]}, turn_on, {color_temp_kelvin: 6535}]
        - [turn_on, {xy_color: [0.2, 0.6]}, turn_on, {color_temp_kelvin: 6535}]
        - [turn_on, {rgbw_color: [100, 0, 30, 60]}, turn_on, {color_temp_kelvin: 2616}]
        - [turn_on, {rgbww_color: [100, 0, 30, 60, 200]}, turn_on, {color_temp_kelvin: 2406}]
        - [turn_on, {color_name: Sky Blue}, turn_on, {color_temp_kelvin: 6535}]
    - is: {is_on: true, supported_color_modes: [rgbww], min_color_temp_kelvin: 2700, max_color_temp_kelvin: 5000,
          brightness: 20, rgbww_color: [0, 0, 0, 255, 100]}
      state: 'on'
      attributes: {supported_color_modes: [rgbww], color_mode: rgbww, brightness: 20, hs_color: [26.897, 34.118],
          rgb_color: [255, 207, 168], xy_color: [0.417, 0.364], rgbww_color: [0, 0, 0, 255, 100],
          supported_features: 0}
      calls:
        - [turn_on, {color_temp_kelvin: 4000, brightness: 100}, turn_on, {brightness: 100, rgbww_color: [
                0, 0, 0, 71, 29]}]
        - [turn_on, {rgb_color: [255, 255, 255]}, turn_on, {rgbww_color: [0, 62, 114, 255, 255]}]
    - is: {is_on: true, supported_color_modes: [hs, white], color_mode: white, brightness: 80}
      state: 'on'
      attributes: {supported_color_modes: [hs, white], color_mode: white, brightness: 80, hs_color: null, rgb_color: null,
          xy_color: null, supported_features: 0}
      calls:
        - [turn_on, {white: true}, turn_on, {white: 80}]
        - [turn_on, {white: 30}, turn_on, {white: 30}]
        - [turn_on, {white: 30, brightness: 60}, turn_on, {white: 60}]
        - [turn_on, {white: 0}, turn_off, {}]
        - [turn_on, {profile: reading}, turn_on, {hs_color: [38.88, 49.02], brightness: 240}]
    - is: {is_on: true, supported_color_modes: [color_temp, xy, rgb], color_mode: color_temp, color_temp_kelvin: 6500,
          brightness: 1}
      state: 'on'
      attributes: {min_color_temp_kelvin: 2000, max_color_temp_kelvin: 6535, supported_color_modes: [color_temp,
            rgb, xy], color_mode: color_temp, brightness: 1, color_temp_kelvin: 6500, hs_color: [
            49.231, 1.944], rgb_color: [255, 254, 250], xy_color: [0.326, 0.333], supported_features: 0}
      calls:
        - [turn_on, {hs_color: [10, 10]}, turn_on, {rgb_color: [255, 234, 230]}]
        - [turn_on, {rgbw_color: [0, 0, 0, 0]}, turn_on, {rgb_color: [0, 0, 0]}]
  switch:
    - is: {}
      state: unknown
      attributes: {}
      calls:
        - [toggle, {}, turn_on, {}]
    - is: {is_on: true, device_class: outlet, assumed_state: true}
      state: 'on'
      attributes: {assumed_state: true, device_class: outlet}
      calls:
        - [turn_on, {}, turn_on, {}]
        - [turn_off, {}, turn_off, {}]
        - [toggle, {}, turn_off, {}]
  binary_sensor:
    - is: {is_on: false, device_class: door}
      state: 'off'
      attributes: {device_class: door}
  sensor:
    - is: {value: 晴}
      state: 晴
      attributes: {}
    - is: {unit: W, value: 12.5}
      state: '12.5'
      attributes: {unit_of_measurement: W}
    - is: {device_class: power, unit: W, value: '12.50'}
      state: '12.50'
      attributes: {unit_of_measurement: W, device_class: power}
    - is: {device_class: temperature, unit: °F, value: 70}
      state: '21.1111111111111'
      attributes: {unit_of_measurement: °C, device_class: temperature}
    - is: {device_class: temperature, unit: K, value: 300}
      state: '300'
      attributes: {unit_of_measurement: K, device_class: temperature}
    - is: {unit: °F, value: 70}
      state: '70'
      attributes: {unit_of_measurement: °F}
    - is: {device_class: distance, unit: mi, value: 2}
      state: '3.218688'
      attributes: {unit_of_measurement: km, device_class: distance}
    - is: {device_class: pressure, unit: psi, value: 30}
      state: '206.84271'
      attributes: {unit_of_measurement: kPa, device_class: pressure}
    - is: {device_class: atmospheric_pressure, unit: mmHg, value: 760}
      state: '1013.250144354'
      attributes: {unit_of_measurement: hPa, device_class: atmospheric_pressure}
    - is: {device_class: wind_speed, unit: m/s, value: 5}
      state: '18.0'
      attributes: {unit_of_measurement: km/h, device_class: wind_speed}
    - is: {device_class: wind_speed, unit: Beaufort, value: 4}
      state: '24.0768'
      attributes: {unit_of_measurement: km/h, device_class: wind_speed}
    - is: {device_class: gas, unit: CCF, value: 1}
      state: '2.8316846592'
      attributes: {unit_of_measurement: m³, device_class: gas}
    - is: {device_class: pm25, unit: µg/m³, value: 8}
      state: '8'
      attributes: {unit_of_measurement: μg/m³, device_class: pm25}
    - is: {device_class: reactive_power, unit: VAr, value: 8}
      state: '8'
      attributes: {unit_of_measurement: var, device_class: reactive_power}
    - is: {device_class: battery, unit: '%'}
      state: unknown
      attributes: {unit_of_measurement: '%', device_class: battery}
    - is: {device_class: energy, unit: kWh, state_class: total_increasing, value: 1.23456, display_precision: 1}
      state: '1.23456'
      attributes: {state_class: total_increasing, unit_of_measurement: kWh, device_class: energy}
    - is: {device_class: enum, options: [a, b], value: b}
      state: b
      attributes: {options: [a, b], device_class: enum}
  cover:
    - is: {features: 3}
      state: unknown
      attributes: {is_closed: null, supported_features: 3}
      calls:
        - [toggle, {}, close_cover, {}]
        - [stop_cover, {}, refused]
        - [set_cover_position, {position: 5}, refused]
        - [open_cover_tilt, {}, refused]
    - is: {features: 3, is_closed: true, device_class: garage}
      state: closed
      attributes: {is_closed: true, device_class: garage, supported_features: 3}
      calls:
        - [toggle, {}, open_cover, {}]
        - [open_cover, {}, open_cover, {}]
        - [close_cover, {}, close_cover, {}]
        - [open_cover, {speed: slow}, open_cover, {}]
    - is: {features: 3, is_closed: false, is_closing: true}
      state: closing
      attributes: {is_closed: false, supported_features: 3}
      calls:
        - [toggle, {}, open_cover, {}]
    - is: {features: 3, is_closed: true, is_opening: true}
      state: opening
      attributes: {is_closed: true, supported_features: 3}
      calls:
        - [toggle, {}, open_cover, {}]
    - is: {features: 11, is_closed: false, is_opening: true}
      state: opening
      attributes: {is_closed: false, supported_features: 11}
      calls:
        - [toggle, {}, stop_cover, {}]
    - is: {features: 255, is_closed: false, current_position: 40, current_tilt_position: 0}
      state: open
      attributes: {open_tilt_position: 100, closed_tilt_positions: [0], is_closed: false, current_position: 40,
          current_tilt_position: 0, supported_features: 255}
      calls:
        - [toggle, {}, close_cover, {}]
        - [stop_cover, {}, stop_cover, {}]
        - [set_cover_position, {position: '70'}, set_cover_position, {position: 70}]
        - [set_cover_position, {position: 33.6}, set_cover_position, {position: 33}]
        - [set_cover_position, {position: 101}, refused]
        - [open_cover_tilt, {}, open_cover_tilt, {}]
        - [close_cover_tilt, {}, close_cover_tilt, {}]
        - [stop_cover_tilt, {}, stop_cover_tilt, {}]
        - [toggle_cover_tilt, {}, open_cover_tilt, {}]
        - [set_cover_tilt_position, {tilt_position: 20}, set_cover_tilt_position, {tilt_position: 20}]
    - is: {features: 48, is_closed: false, current_tilt_position: 30}
      state: open
      attributes: {is_closed: false, current_tilt_position: 30, supported_features: 48}
      calls:
        - [toggle_cover_tilt, {}, close_cover_tilt, {}]
        - [toggle, {}, refused]
    - is: {features: 128, is_closed: false, current_tilt_position: 0}
      state: open
      attributes: {open_tilt_position: 100, closed_tilt_positions: [0], is_closed: false, current_tilt_position: 0,
          supported_features: 128}
      calls:
        - [open_cover_tilt, {}, refused]
        - [close_cover_tilt, {}, refused]
        - [toggle_cover_tilt, {}, refused]
    - is: {features: 20, is_closed: true, current_position: 0, current_tilt_position: 50}
      state: closed
      attributes: {is_closed: true, current_position: 0, current_tilt_position: 50, supported_features: 20}
      calls:
        - [toggle_cover_tilt, {}, refused]
        - [set_cover_position, {position: 5, speed: fast}, set_cover_position, {position: 5}]
  valve:
    - is: {features: 3, is_closed: true, device_class: water}
      state: closed
      attributes: {is_closed: true, device_class: water, supported_features: 3}
      calls:
        - [toggle, {}, open_valve, {}]
        - [open_valve, {}, open_valve, {}]
        - [close_valve, {}, close_valve, {}]
        - [stop_valve, {}, refused]
    - is: {features: 15, reports_position: true, current_position: 30}
      state: open
      attributes: {is_closed: false, current_position: 30, supported_features: 15}
      calls:
        - [toggle, {}, set_valve_position, {position: 0}]
        - [open_valve, {}, set_valve_position, {position: 100}]
        - [stop_valve, {}, stop_valve, {}]
        - [set_valve_position, {position: 5}, set_valve_position, {position: 5}]
    - is: {features: 15, reports_position: true, current_position: 0}
      state: closed
      attributes: {is_closed: true, current_position: 0, supported_features: 15}
    - is: {features: 11, is_closed: false, is_closing: true}
      state: closing
      attributes: {is_closed: false, supported_features: 11}
      calls:
        - [toggle, {}, stop_valve, {}]
  lock:
    - is: {state: locked}
      state: locked
      attributes: {supported_features: 0}
      calls:
        - [lock, {}, lock, {}]
        - [unlock, {}, unlock, {}]
        - [open, {}, refused]
        - [unlock, {code: 1234}, unlock, {code: '1234'}]
    - is: {state: jammed, features: 1, code_format: '^\d{4}$', changed_by: Mia}
      state: jammed
      attributes: {changed_by: Mia, code_format: '^\d{4}$', supported_features: 1}
      calls:
        - [lock, {}, refused]
        - [unlock, {code: '12'}, refused]
        - [open, {code: '0123'}, open, {code: '0123'}]
  climate:
    - is: {hvac_modes: ['off', cool, heat], hvac_mode: 'off', features: 385, current_temperature: 20.26,
          temperature: 21}
      state: 'off'
      attributes: {hvac_modes: ['off', cool, heat], temperature_unit: °C, min_temp: 7, max_temp: 35, current_temperature: 20.3,
          temperature: 21, supported_features: 385}
      calls:
        - [turn_on, {}, set_hvac_mode, {hvac_mode: heat}]
        - [turn_off, {}, set_hvac_mode, {hvac_mode: 'off'}]
        - [toggle, {}, set_hvac_mode, {hvac_mode: heat}]
        - [set_temperature, {temperature: '22.5'}, set_temperature, {temperature: 22.5}]
        - [set_temperature, {temperature: 22, hvac_mode: heat}, set_temperature, {temperature: 22.0,
              hvac_mode: heat}]
        - [set_temperature, {temperature: 22, hvac_mode: dry}, set_temperature, {temperature: 22.0,
              hvac_mode: dry}]
        - [set_temperature, {temperature: 36}, refused]
        - [set_temperature, {hvac_mode: heat}, refused]
        - [set_temperature, {target_temp_low: 1, target_temp_high: 2}, refused]
        - [set_hvac_mode, {hvac_mode: cool}, set_hvac_mode, {hvac_mode: cool}]
        - [set_hvac_mode, {hvac_mode: dry}, refused]
        - [set_fan_mode, {fan_mode: low}, refused]
    - is: {hvac_modes: ['off', dry], hvac_mode: dry, features: 384}
      state: dry
      attributes: {hvac_modes: ['off', dry], temperature_unit: °C, min_temp: 7, max_temp: 35, current_temperature: null,
          supported_features: 384}
      calls:
        - [turn_on, {}, set_hvac_mode, {hvac_mode: dry}]
        - [toggle, {}, set_hvac_mode, {hvac_mode: 'off'}]
        - [set_temperature, {temperature: 20}, refused]
    - is: {hvac_modes: [heat_cool], hvac_mode: heat_cool, hvac_action: idle, features: 574, precision: 0.5,
          target_temp_step: 0.5, current_temperature: 20.3, target_temp_low: 18, target_temp_high: 24,
          current_humidity: 40, humidity: 50, fan_modes: [low], fan_mode: low, preset_modes: [eco],
          swing_modes: ['on', 'off'], swing_mode: 'off', swing_horizontal_modes: ['on']}
      state: heat_cool
      attributes: {hvac_modes: [heat_cool], temperature_unit: °C, min_temp: 7.0, max_temp: 35.0, target_temp_step: 0.5,
          min_humidity: 30, max_humidity: 99, fan_modes: [low], preset_modes: [eco], swing_modes: [
            'on', 'off'], swing_horizontal_modes: ['on'], current_temperature: 20.5, target_temp_high: 24.0,
          target_temp_low: 18.0, current_humidity: 40, humidity: 50, fan_mode: low, hvac_action: idle,
          preset_mode: null, swing_mode: 'off', swing_horizontal_mode: null, supported_features: 574}
      calls:
        - [set_temperature, {target_temp_low: 19, target_temp_high: 23}, set_temperature, {target_temp_low: 19.0,
              target_temp_high: 23.0}]
        - [set_temperature, {target_temp_low: 23, target_temp_high: 19}, refused]
        - [set_temperature, {target_temp_low: 19}, refused]
        - [set_temperature, {temperature: 20}, refused]
        - [set_humidity, {humidity: 45}, set_humidity, {humidity: 45}]
        - [set_humidity, {humidity: 20}, refused]
        - [set_fan_mode, {fan_mode: low}, set_fan_mode, {fan_mode: low}]
        - [set_preset_mode, {preset_mode: eco}, set_preset_mode, {preset_mode: eco}]
        - [set_preset_mode, {preset_mode: x}, refused]
        - [set_swing_mode, {swing_mode: 'on'}, set_swing_mode, {swing_mode: 'on'}]
        - [set_swing_horizontal_mode, {swing_horizontal_mode: 'on'}, set_swing_horizontal_mode, {
              swing_horizontal_mode: 'on'}]
        - [turn_off, {}, refused]
    - is: {hvac_modes: [heat], hvac_mode: heat, features: 1, temperature_unit: °F, current_temperature: 70,
          temperature: 72}
      state: heat
      attributes: {hvac_modes: [heat], temperature_unit: °C, min_temp: 7.0, max_temp: 35.0, current_temperature: 21.1,
          temperature: 22.2, supported_features: 1}
      calls:
        - [set_temperature, {temperature: 20}, set_temperature, {temperature: 68.0}]
  fan:
    - is: {is_on: false, features: 48}
      state: 'off'
      attributes: {supported_features: 48}
      calls:
        - [toggle, {}, turn_on, {}]
        - [turn_off, {}, turn_off, {}]
        - [set_percentage, {percentage: 5}, refused]
        - [turn_on, {preset_mode: x}, refused]
    - is: {is_on: true, features: 63, speed_count: 3, percentage: 33, preset_modes: [Night], oscillating: false,
          direction: forward}
      state: 'on'
      attributes: {preset_modes: [Night], direction: forward, oscillating: false, percentage: 33, percentage_step: 33.333333333333336,
          preset_mode: null, supported_features: 63}
      calls:
        - [turn_on, {percentage: 50}, turn_on, {percentage: 50}]
        - [turn_on, {preset_mode: Night}, turn_on, {preset_mode: Night}]
        - [set_percentage, {percentage: 0}, set_percentage, {percentage: 0}]
        - [set_percentage, {percentage: 101}, refused]
        - [increase_speed, {}, set_percentage, {percentage: 66}]
        - [decrease_speed, {}, set_percentage, {percentage: 0}]
        - [increase_speed, {percentage_step: 80}, set_percentage, {percentage: 100}]
        - [set_preset_mode, {preset_mode: Night}, set_preset_mode, {preset_mode: Night}]
        - [set_preset_mode, {preset_mode: Day}, refused]
        - [oscillate, {oscillating: 'on'}, oscillate, {oscillating: true}]
        - [set_direction, {direction: reverse}, set_direction, {direction: reverse}]
        - [toggle, {}, turn_off, {}]
    - is: {is_on: true, features: 1, speed_count: 3, percentage: 67}
      state: 'on'
      attributes: {percentage: 67, percentage_step: 33.333333333333336, preset_mode: null, supported_features: 1}
      calls:
        - [increase_speed, {}, set_percentage, {percentage: 100}]
        - [decrease_speed, {}, set_percentage, {percentage: 66}]
    - is: {is_on: true, features: 1, speed_count: 4, percentage: 100}
      state: 'on'
      attributes: {percentage: 100, percentage_step: 25.0, preset_mode: null, supported_features: 1}
      calls:
        - [increase_speed, {}, set_percentage, {percentage: 100}]
        - [decrease_speed, {}, set_percentage, {percentage: 75}]
    - is: {is_on: false, features: 1, speed_count: 4, percentage: 0}
      state: 'off'
      attributes: {percentage: 0, percentage_step: 25.0, preset_mode: null, supported_features: 1}
      calls:
        - [increase_speed, {}, set_percentage, {percentage: 25}]
        - [decrease_speed, {}, set_percentage, {percentage: 0}]
  humidifier:
    - is: {is_on: true, features: 1, device_class: dehumidifier, available_modes: [eco], mode: eco,
          action: drying, humidity: 50, current_humidity: 61.5, min_humidity: 30, max_humidity: 80}
      state: 'on'
      attributes: {min_humidity: 30, max_humidity: 80, available_modes: [eco], action: drying, current_humidity: 61.5,
          humidity: 50, mode: eco, device_class: dehumidifier, supported_features: 1}
      calls:
        - [set_humidity, {humidity: 40}, set_humidity, {humidity: 40}]
        - [set_humidity, {humidity: 90}, refused]
        - [set_mode, {mode: eco}, set_mode, {mode: eco}]
        - [toggle, {}, turn_off, {}]
    - is: {is_on: false, action: idle}
      state: 'off'
      attributes: {min_humidity: 0, max_humidity: 100, action: 'off', supported_features: 0}
      calls:
        - [toggle, {}, turn_on, {}]
        - [set_mode, {mode: eco}, refused]
  water_heater:
    - is: {features: 15, operation_list: [eco, 'off'], operation_mode: eco, current_temperature: 48.26,
          temperature: 50, is_away: true}
      state: eco
      attributes: {min_temp: 43.3, max_temp: 60.0, temperature_unit: °C, operation_list: [eco, 'off'], current_temperature: 48.3,
          temperature: 50, target_temp_high: null, target_temp_low: null, operation_mode: eco, away_mode: 'on',
          supported_features: 15}
      calls:
        - [set_temperature, {temperature: 55}, set_temperature, {temperature: 55.0}]
        - [set_temperature, {temperature: 55, operation_mode: 'off'}, set_temperature, {temperature: 55.0,
              operation_mode: 'off'}]
        - [set_operation_mode, {operation_mode: 'off'}, set_operation_mode, {operation_mode: 'off'}]
        - [set_operation_mode, {operation_mode: gas}, refused]
        - [set_away_mode, {away_mode: false}, set_away_mode, {away_mode: false}]
        - [turn_on, {}, turn_on, {}]
        - [turn_off, {}, turn_off, {}]
  vacuum:
    - is: {features: 14204, state: docked, fan_speed_list: [max], fan_speed: max}
      state: docked
      attributes: {fan_speed_list: [max], fan_speed: max, supported_features: 14204}
      calls:
        - [start, {}, start, {}]
        - [pause, {}, pause, {}]
        - [stop, {}, stop, {}]
        - [return_to_base, {}, return_to_base, {}]
        - [clean_spot, {}, clean_spot, {}]
        - [locate, {}, locate, {}]
        - [set_fan_speed, {fan_speed: max}, set_fan_speed, {fan_speed: max}]
        - [send_command, {command: go, params: {room: 1}}, send_command, {command: go, params: {room: 1}}]
        - [send_command, {command: go, params: a}, send_command, {command: go, params: [a]}]
    - is: {features: 4096, state: error}
      state: error
      attributes: {supported_features: 4096}
      calls:
        - [start, {}, refused]
  lawn_mower:
    - is: {features: 15, state: mowing}
      state: mowing
      attributes: {supported_features: 15}
      calls:
        - [start_mowing, {}, start_mowing, {}]
        - [pause, {}, pause, {}]
        - [dock, {}, dock, {}]
        - [stop, {}, stop, {}]
    - is: {features: 1}
      state: unknown
      attributes: {supported_features: 1}
      calls:
        - [dock, {}, refused]
  alarm_control_panel:
    - is: {features: 63, state: disarmed, code_format: number}
      state: disarmed
      attributes: {code_format: number, changed_by: null, code_arm_required: true, supported_features: 63}
      calls:
        - [alarm_disarm, {code: 12}, alarm_disarm, {code: '12'}]
        - [alarm_trigger, {code: 12}, alarm_trigger, {code: '12'}]
        - [alarm_arm_home, {code: 12}, alarm_arm_home, {code: '12'}]
        - [alarm_arm_away, {code: 12}, alarm_arm_away, {code: '12'}]
        - [alarm_arm_night, {code: 12}, alarm_arm_night, {code: '12'}]
        - [alarm_arm_vacation, {code: 12}, alarm_arm_vacation, {code: '12'}]
        - [alarm_arm_custom_bypass, {code: 12}, alarm_arm_custom_bypass, {code: '12'}]
        - [alarm_arm_home, {}, refused]
        - [alarm_disarm, {}, alarm_disarm, {}]
    - is: {features: 2, state: triggered, code_arm_required: false, changed_by: Mia}
      state: triggered
      attributes: {code_format: null, changed_by: Mia, code_arm_required: false, supported_features: 2}
      calls:
        - [alarm_arm_away, {}, alarm_arm_away, {}]
        - [alarm_arm_home, {}, refused]
        - [alarm_trigger, {}, refused]
  siren:
    - is: {features: 3, is_on: true}
      state: 'on'
      attributes: {supported_features: 3}
      calls:
        - [turn_on, {tone: x, duration: 3, volume_level: 0.5}, turn_on, {}]
        - [turn_off, {}, turn_off, {}]
        - [toggle, {}, turn_off, {}]
    - is: {features: 31, is_on: false, available_tones: [bell]}
      state: 'off'
      attributes: {available_tones: [bell], supported_features: 31}
      calls:
        - [turn_on, {tone: bell, duration: '3', volume_level: 0.5}, turn_on, {tone: bell, duration: 3,
              volume_level: 0.5}]
        - [turn_on, {tone: horn}, refused]
        - [turn_on, {volume_level: 2}, refused]
        - [toggle, {}, turn_on, {}]
    - is: {features: 1, is_on: true}
      state: 'on'
      attributes: {supported_features: 1}
      calls:
        - [toggle, {}, refused]
  button:
    - is: {device_class: restart}
      state: unknown
      attributes: {device_class: restart}
      calls:
        - [press, {}, press, {}]
  number:
    - is: {value: 3, min: 1, max: 9, step: 0.5, mode: box, unit: s}
      state: '3'
      attributes: {min: 1, max: 9, step: 0.5, mode: box, unit_of_measurement: s}
      calls:
        - [set_value, {value: '4.5'}, set_value, {value: 4.5}]
        - [set_value, {value: 10}, refused]
        - [set_value, {value: x}, refused]
    - is: {}
      state: unknown
      attributes: {min: 0.0, max: 100.0, step: 1.0, mode: auto}
  select:
    - is: {options: [弱, 中, 强], option: 强}
      state: 强
      attributes: {options: [弱, 中, 强]}
      calls:
        - [select_option, {option: 中}, select_option, {option: 中}]
        - [select_option, {option: x}, refused]
        - [select_first, {}, select_option, {option: 弱}]
        - [select_last, {}, select_option, {option: 强}]
        - [select_next, {}, select_option, {option: 弱}]
        - [select_next, {cycle: false}, select_option, {option: 强}]
        - [select_previous, {}, select_option, {option: 中}]
    - is: {options: ['1', '2'], option: gone}
      state: unknown
      attributes: {options: ['1', '2']}
      calls:
        - [select_previous, {}, select_option, {option: '2'}]
        - [select_option, {option: 2}, select_option, {option: '2'}]
  text:
    - is: {value: ab, min: 2, max: 4, pattern: '[a-z]+'}
      state: ab
      attributes: {mode: text, min: 2, max: 4, pattern: '[a-z]+'}
      calls:
        - [set_value, {value: abc}, set_value, {value: abc}]
        - [set_value, {value: a}, refused]
        - [set_value, {value: abcde}, refused]
        - [set_value, {value: '12'}, refused]
    - is: {mode: password}
      state: unknown
      attributes: {mode: password, min: 0, max: 255}
      calls:
        - [set_value, {value: 12}, set_value, {value: '12'}]
        - [set_value, {value: ''}, set_value, {value: ''}]
  event:
    - is: {event_types: [ring], device_class: doorbell}
      state: unknown
      attributes: {event_types: [ring], event_type: null, device_class: doorbell}
  update:
    - is: {features: 1, installed_version: 1.9.0, latest_version: 1.10.0, title: Lamp}
      state: 'on'
      attributes: {auto_update: false, display_precision: 0, installed_version: 1.9.0, in_progress: false, latest_version: 1.10.0,
          release_summary: null, release_url: null, skipped_version: null, title: Lamp, update_percentage: null,
          supported_features: 1}
      calls:
        - [install, {}, install, {}]
        - [install, {version: '1.0'}, refused]
        - [install, {backup: true}, refused]
    - is: {features: 11, installed_version: '2', latest_version: '2'}
      state: 'off'
      attributes: {auto_update: false, display_precision: 0, installed_version: '2', in_progress: false, latest_version: '2',
          release_summary: null, release_url: null, skipped_version: null, title: null, update_percentage: null,
          supported_features: 11}
      calls:
        - [install, {}, refused]
        - [install, {version: '1.0', backup: true}, install, {version: '1.0', backup: true}]
        - [skip, {}, refused]
    - is: {features: 5, installed_version: '1', latest_version: '2', in_progress: true, update_percentage: 40}
      state: 'on'
      attributes: {auto_update: false, display_precision: 0, installed_version: '1', in_progress: true, latest_version: '2',
          release_summary: null, release_url: null, skipped_version: null, title: null, update_percentage: 40,
          supported_features: 5}
      calls:
        - [install, {}, refused]
    - is: {installed_version: 2.0.0, latest_version: 2.0.0b1}
      state: 'off'
      attributes: {auto_update: false, display_precision: 0, installed_version: 2.0.0, in_progress: false, latest_version: 2.0.0b1,
          release_summary: null, release_url: null, skipped_version: null, title: null, update_percentage: null,
          supported_features: 0}
    - is: {installed_version: 2.0.0b1, latest_version: 2.0.0}
      state: 'on'
      attributes: {auto_update: false, display_precision: 0, installed_version: 2.0.0b1, in_progress: false,
          latest_version: 2.0.0, release_summary: null, release_url: null, skipped_version: null,
          title: null, update_percentage: null, supported_features: 0}
    - is: {installed_version: v1.2, latest_version: '1.1'}
      state: 'off'
      attributes: {auto_update: false, display_precision: 0, installed_version: v1.2, in_progress: false, latest_version: '1.1',
          release_summary: null, release_url: null, skipped_version: null, title: null, update_percentage: null,
          supported_features: 0}
    - is: {installed_version: abc, latest_version: abd}
      state: 'on'
      attributes: {auto_update: false, display_precision: 0, installed_version: abc, in_progress: false, latest_version: abd,
          release_summary: null, release_url: null, skipped_version: null, title: null, update_percentage: null,
          supported_features: 0}
    - is: {installed_version: '1', latest_version: null}
      state: unknown
      attributes: {auto_update: false, display_precision: 0, installed_version: '1', in_progress: false, latest_version: null,
          release_summary: null, release_url: null, skipped_version: null, title: null, update_percentage: null,
          supported_features: 0}
    - is: {installed_version: 13.1.0(tasmota), latest_version: 13.0.0}
      state: 'on'
      attributes: {auto_update: false, display_precision: 0, installed_version: 13.1.0(tasmota), in_progress: false,
          latest_version: 13.0.0, release_summary: null, release_url: null, skipped_version: null,
          title: null, update_percentage: null, supported_features: 0}
    - is: {installed_version: 1.0.0-beta.10, latest_version: 1.0.0-beta.9}
      state: 'off'
      attributes: {auto_update: false, display_precision: 0, installed_version: 1.0.0-beta.10, in_progress: false,
          latest_version: 1.0.0-beta.9, release_summary: null, release_url: null, skipped_version: null,
          title: null, update_percentage: null, supported_features: 0}
  notify:
    - is: {features: 1}
      state: unknown
      attributes: {supported_features: 1}
      calls:
        - [send_message, {message: 你好, title: a}, send_message, {message: 你好, title: a}]
        - [send_message, {title: a}, refused]
    - is: {}
      state: unknown
      attributes: {supported_features: 0}
      calls:
        - [send_message, {message: 3}, send_message, {message: '3'}]
  media_player:
    - is: {features: 3538879, state: playing, volume_level: 0.5, is_volume_muted: false, source_list: [
            TV], source: TV, sound_mode_list: [Film], media_title: 歌, shuffle: false, repeat: 'off'}
      state: playing
      attributes: {source_list: [TV], sound_mode_list: [Film], volume_level: 0.5, is_volume_muted: false, media_title: 歌,
          source: TV, shuffle: false, repeat: 'off', supported_features: 3538879}
      calls:
        - [turn_on, {}, turn_on, {}]
        - [turn_off, {}, turn_off, {}]
        - [toggle, {}, turn_off, {}]
        - [media_play, {}, media_play, {}]
        - [media_pause, {}, media_pause, {}]
        - [media_play_pause, {}, media_pause, {}]
        - [media_stop, {}, media_stop, {}]
        - [media_next_track, {}, media_next_track, {}]
        - [media_previous_track, {}, media_previous_track, {}]
        - [clear_playlist, {}, clear_playlist, {}]
        - [volume_up, {}, volume_set, {volume_level: 0.6}]
        - [volume_down, {}, volume_set, {volume_level: 0.4}]
        - [media_seek, {seek_position: 3}, media_seek, {seek_position: 3.0}]
        - [volume_set, {volume_level: 0.2}, volume_set, {volume_level: 0.2}]
        - [volume_set, {volume_level: 20}, refused]
        - [volume_mute, {is_volume_muted: true}, volume_mute, {is_volume_muted: true}]
        - [shuffle_set, {shuffle: true}, shuffle_set, {shuffle: true}]
        - [repeat_set, {repeat: one}, repeat_set, {repeat: one}]
        - [select_source, {source: TV}, select_source, {source: TV}]
        - [select_sound_mode, {sound_mode: Film}, select_sound_mode, {sound_mode: Film}]
        - [play_media, {media_content_id: a, media_content_type: music, announce: true}, play_media,
            {announce: true, extra: {}, media_content_type: music, media_content_id: a}]
        - [play_media, {media: {media_content_id: a, media_content_type: music, metadata: {title: A}},
              enqueue: next}, play_media, {extra: {}, media_content_type: music, media_content_id: a,
              enqueue: next}]
        - [play_media, {media_content_id: a, media_content_type: music, enqueue: true}, play_media,
            {extra: {}, media_content_type: music, media_content_id: a, enqueue: add}]
        - [play_media, {media_content_id: a, media_content_type: music, metadata: {}}, play_media,
            {extra: {}, media_content_type: music, media_content_id: a}]
        - [play_media, {media_content_id: a}, refused]
    - is: {features: 384, state: 'off', volume_level: 0.5}
      state: 'off'
      attributes: {supported_features: 384}
      calls:
        - [toggle, {}, turn_on, {}]
        - [media_play, {}, refused]
    - is: {features: 16385, state: paused}
      state: paused
      attributes: {supported_features: 16385}
      calls:
        - [media_play_pause, {}, media_play, {}]
    - is: {features: 1, state: playing}
      state: playing
      attributes: {supported_features: 1}
      calls:
        - [media_play_pause, {}, refused]
    - is: {features: 128, state: 'on'}
      state: 'on'
      attributes: {supported_features: 128}
      calls:
        - [toggle, {}, refused]
  device_tracker:
    - is: {latitude: 10.0, longitude: 10.0, gps_accuracy: 5, battery_level: 40}
      state: not_home
      attributes: {tracking_type: position, in_zones: [], source_type: gps, battery_level: 40, latitude: 10.0,
          longitude: 10.0, gps_accuracy: 5}
    - is: {location_name: School}
      state: School
      attributes: {tracking_type: position, in_zones: [], source_type: gps}
    - is: {}
      state: unknown
      attributes: {tracking_type: position, in_zones: [], source_type: gps}

us_customary:
  sensor:
    - is: {device_class: temperature, unit: °C, value: 21.5}
      state: '70.7'
      attributes: {unit_of_measurement: °F, device_class: temperature}
    - is: {device_class: distance, unit: m, value: 10}
      state: '32.8083989501312'
      attributes: {unit_of_measurement: ft, device_class: distance}
    - is: {device_class: atmospheric_pressure, unit: hPa, value: 1013}
      state: '29.9138730839232'
      attributes: {unit_of_measurement: inHg, device_class: atmospheric_pressure}
    - is: {device_class: wind_speed, unit: m/s, value: 5}
      state: '11.184681460272'
      attributes: {unit_of_measurement: mph, device_class: wind_speed}
    - is: {device_class: water, unit: L, value: 100}
      state: '26.4172052358148'
      attributes: {unit_of_measurement: gal, device_class: water}
    - is: {device_class: precipitation, unit: mm, value: 25.4}
      state: '1.0'
      attributes: {unit_of_measurement: in, device_class: precipitation}
    - is: {device_class: precipitation_intensity, unit: mm/h, value: 2}
      state: '0.0787401574803149'
      attributes: {unit_of_measurement: in/h, device_class: precipitation_intensity}
    - is: {device_class: area, unit: m², value: 20}
      state: '215.278208334195'
      attributes: {unit_of_measurement: ft², device_class: area}
    - is: {device_class: volume_flow_rate, unit: L/min, value: 8}
      state: '2.11337641886519'
      attributes: {unit_of_measurement: gal/min, device_class: volume_flow_rate}
    - is: {device_class: weight, unit: kg, value: 3}
      state: '3'
      attributes: {unit_of_measurement: kg, device_class: weight}
    - is: {device_class: speed, unit: km/h, value: 50}
      state: '31.0685596118667'
      attributes: {unit_of_measurement: mph, device_class: speed}
  climate:
    - is: {hvac_modes: [heat], hvac_mode: heat, features: 1, current_temperature: 20.3, temperature: 21,
          min_temp: 10, max_temp: 30}
      state: heat
      attributes: {hvac_modes: [heat], temperature_unit: °F, min_temp: 50, max_temp: 86, current_temperature: 69,
          temperature: 70, supported_features: 1}
      calls:
        - [set_temperature, {temperature: 68}, set_temperature, {temperature: 20.0}]
        - [set_temperature, {temperature: 20}, refused]
  water_heater:
    - is: {features: 1, temperature: 50, target_temp_step: 1}
      state: unknown
      attributes: {min_temp: 110, max_temp: 140, temperature_unit: °F, target_temp_step: 1, current_temperature: null,
          temperature: 122, target_temp_high: null, target_temp_low: null, supported_features: 1}
      calls:
        - [set_temperature, {temperature: 131}, set_temperature, {temperature: 55.0}]
        - [turn_on, {}, refused]
  number:
    - is: {value: 21.5, min: 5.0, max: 30.0, step: 0.5, device_class: temperature, unit: °C}
      state: '70.7'
      attributes: {min: 41.0, max: 86.0, step: 0.5, mode: auto, unit_of_measurement: °F, device_class: temperature}
      calls:
        - [set_value, {value: 68}, set_value, {value: 20.0}]
        - [set_value, {value: 90}, refused]
