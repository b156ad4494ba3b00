# Each case is one announcement, in which `~` is the case's key, and the steps that follow it.
# A step is a message, [topic under ~, payload], or a call, [action without its domain, {data}].
# `platforms.json` holds what Home Assistant did at each step; `tests/support/mqtt_cases.py` records it.

sensor.number:
  config: {stat_t: ~/s, dev_cla: temperature, unit_of_meas: °F, stat_cla: measurement, sug_dsp_prc: 1}
  steps: [[s, "68"], [s, "70.7"], [s, ""], [s, nan], [s, None], [s, "1e2"]]
sensor.template:
  config: {stat_t: ~/+/s, val_tpl: "{{ value_json.a.b | is_defined }}", unit_of_meas: W, json_attr_t: ~/+/s, json_attr_tpl: "{{ value_json.a | tojson }}"}
  steps: [[x/s, '{"a": {"b": 1.50}}'], [y/s, '{"a": {"c": "中"}}'], [x/s, '{"a": {"b": "7"}}'], [x/s, '{"a": {"b": null}}'], [x/s, nonsense]]
sensor.text:
  config: {stat_t: ~/s, val_tpl: "{{ value_json.a }}", name: null, dev: {ids: text, name: 文字}}
  steps: [[s, '{"a": true}'], [s, '{"b": 1}'], [s, '{"a": [1, "b"]}'], [s, plain], [s, '{"a": " x "}']]
sensor.own_state:
  config: {stat_t: ~/s, val_tpl: "{{ this.state | int(0) + value | int }} {{- '' if entity_id == 'sensor.own_state' else name }}"}
  steps: [[s, "2"], [s, "3"]]
sensor.timestamp:
  config: {stat_t: ~/s, dev_cla: timestamp}
  steps: [[s, "2024-05-06T07:08:09+08:00"], [s, "2024-05-06 07:08:09.123Z"], [s, soon], [s, "2024-05-06T07:08:09+0100"], [s, ""]]
sensor.date:
  config: {stat_t: ~/s, dev_cla: date}
  steps: [[s, "2024-05-06"], [s, "2024-05-07T23:00:00+00:00"], [s, never]]
sensor.enum:
  config: {stat_t: ~/s, dev_cla: enum, ops: [low, high]}
  steps: [[s, low], [s, middle], [s, None]]
sensor.total:
  config: {stat_t: ~/s, stat_cla: total, dev_cla: energy, unit_of_meas: kWh, val_tpl: "{{ value_json.v }}", lrst_val_tpl: "{{ value_json.t }}"}
  steps: [[s, '{"v": 3, "t": "2024-01-01T00:00:00+00:00"}'], [s, '{"v": 4, "t": "x"}']]
sensor.micro: {config: {stat_t: ~/s, dev_cla: pm25, unit_of_meas: µg/m³}, steps: [[s, "3"]]}
sensor.wrong_unit: {config: {stat_t: ~/s, dev_cla: power, unit_of_meas: kWh}, steps: [[s, "3"]]}
sensor.no_unit: {config: {stat_t: ~/s, dev_cla: humidity, unit_of_meas: ""}, steps: [[s, "3"]]}
sensor.blank_class: {config: {stat_t: ~/s, dev_cla: "", stat_cla: "", ic: ""}, steps: [[s, "3"]]}
sensor.null_settings: {config: {stat_t: ~/s, dev_cla: null, stat_cla: null, unit_of_meas: null, ent_cat: null}, steps: [[s, "3"]]}
sensor.config_category: {config: {stat_t: ~/s, ent_cat: config}, steps: [[s, "3"]]}
sensor.loose_types: {config: {stat_t: ~/s, frc_upd: "true", qos: "1", exp_aft: "600", name: 12, obj_id: ignored, unknown: [1]}, steps: [[s, "3"]]}
sensor.latin: {config: {stat_t: ~/s, e: latin-1}, steps: [[s, é]]}
sensor.bytes: {config: {stat_t: ~/s, e: "", val_tpl: "{{ value | unpack('>H') }}"}, steps: [[s, AB]]}
sensor.miles: {config: {stat_t: ~/s, dev_cla: distance, unit_of_meas: mi}, steps: [[s, "2"]]}
sensor.mercury: {config: {stat_t: ~/s, dev_cla: atmospheric_pressure, unit_of_meas: inHg}, steps: [[s, "29.9"]]}
sensor.odd_device: {config: {stat_t: ~/s, dev: {ids: [7], name: Odd, sw: 1.5, cu: "http://192.0.2.1", cns: [[mac, "02AA00000002"]], via_device: gone}}, steps: []}
sensor.device_with_extras: {config: {stat_t: ~/s, dev: {ids: extras, name: Extras, colour: red}}, steps: []}
sensor.device_with_nulls: {config: {stat_t: ~/s, dev: {ids: nulls, name: Nulls, mdl: null}}, steps: []}
sensor.origin_with_extras: {config: {stat_t: ~/s, o: {name: Bridge, sw: 1, url: "https://example.org", colour: red}}, steps: []}

binary_sensor.booleans:
  config: {stat_t: ~/s, dev_cla: door, val_tpl: "{{ value_json.contact }}", pl_on: false, pl_off: true}
  steps: [[s, '{"contact": false}'], [s, '{}'], [s, '{"contact": true}'], [s, '{"contact": 1}'], [s, '{"contact": null}']]
binary_sensor.numbers:
  config: {stat_t: ~/s, pl_on: 1, pl_off: 0, avty_t: ~/up, pl_avail: true, pl_not_avail: 0, avty_tpl: "{{ value_json.up }}"}
  steps: [[s, "1"], [up, '{"up": true}'], [s, "0"], [up, '{"up": 0}']]

switch.blind:
  config: {cmd_t: ~/set, pl_on: 1, pl_off: 0, cmd_tpl: '{"relay": {{ value }}}', dev_cla: outlet}
  steps: [[toggle, {}], [turn_off, {}]]
switch.own_words:
  config: {cmd_t: ~/set, stat_t: ~/s, stat_on: up, stat_off: down, val_tpl: "{{ value_json.s }}"}
  steps: [[s, '{"s": "up"}'], [s, '{"s": "OFF"}'], [toggle, {}], [s, down], [s, '{"s": null}']]
switch.optimistic:
  config: {cmd_t: ~/set, stat_t: ~/s, opt: true}
  steps: [[turn_on, {}], [s, "OFF"]]

light.topics:
  config:
    {cmd_t: ~/set, stat_t: ~/s, bri_cmd_t: ~/b/set, bri_stat_t: ~/b, bri_scl: 100, rgb_cmd_t: ~/rgb/set, rgb_stat_t: ~/rgb,
     clr_temp_cmd_t: ~/ct/set, clr_temp_stat_t: ~/ct, fx_cmd_t: ~/fx/set, fx_stat_t: ~/fx, fx_list: [glow, fire], max_mirs: 370}
  steps:
    [[s, "ON"], [b, "40"], [rgb, "255,128,0"], [ct, "300"], [fx, fire], [b, "0"], [turn_on, {brightness: 1, color_name: blue}],
     [turn_on, {color_temp_kelvin: 3000, effect: glow, transition: 2}], [turn_on, {brightness_step_pct: 10}], [turn_on, {brightness: 0}], [s, "OFF"]]
light.dimmed_by_colour:
  config: {cmd_t: ~/set, stat_t: ~/s, rgb_cmd_t: ~/rgb/set, rgb_stat_t: ~/rgb, rgb_cmd_tpl: "{{ '#%02x%02x%02x' | format(red, green, blue) }}", on_cmd_type: first}
  steps: [[s, "ON"], [rgb, "100,50,0"], [turn_on, {brightness: 200}], [turn_on, {rgb_color: [0, 255, 10]}], [rgb, "0,0,0"]]
light.brightness_only:
  config: {cmd_t: ~/set, bri_cmd_t: ~/b/set, on_cmd_type: brightness, bri_cmd_tpl: "Dimmer {{ value }}", bri_scl: 10}
  steps: [[turn_on, {}], [turn_on, {brightness_pct: 35}], [turn_off, {}], [turn_on, {}]]
light.blind_colours:
  config: {cmd_t: ~/set, hs_cmd_t: ~/hs/set, whit_cmd_t: ~/w/set, whit_scl: 100, bri_cmd_t: ~/b/set}
  steps: [[turn_on, {hs_color: [200, 50.5]}], [turn_on, {white: 128}], [turn_on, {color_temp_kelvin: 2700}]]
light.five_channels:
  config: {cmd_t: ~/set, stat_t: ~/s, rgbww_cmd_t: ~/c/set, rgbww_stat_t: ~/c, xy_cmd_t: ~/xy/set, xy_stat_t: ~/xy, clrm_stat_t: ~/m}
  steps: [[s, "ON"], [c, "10,20,30,40,50"], [m, rgbww], [xy, "0.3,0.4"], [m, xy], [turn_on, {color_temp_kelvin: 4000, brightness: 100}], [turn_on, {hs_color: [10, 90]}], [turn_on, {xy_color: [0.5, 0.4]}]]
light.four_channels:
  config: {cmd_t: ~/set, rgbw_cmd_t: ~/c/set, clr_temp_cmd_t: ~/k/set, clr_temp_k: true, min_k: 2700, max_k: 6000}
  steps: [[turn_on, {rgb_color: [255, 200, 100], brightness: 128}], [turn_on, {color_temp_kelvin: 3000}], [turn_on, {brightness: 50}]]
light.blind_rgb:
  config: {cmd_t: ~/set, rgb_cmd_t: ~/rgb/set}
  steps: [[turn_on, {brightness: 100}], [turn_on, {rgb_color: [255, 0, 0], brightness: 50}], [turn_on, {color_name: gold}]]
light.half_reporting:
  config: {cmd_t: ~/set, stat_t: ~/s, stat_val_tpl: "{{ value_json.POWER }}", bri_cmd_t: ~/b/set, clr_temp_cmd_t: ~/ct/set, hs_cmd_t: ~/hs/set, hs_stat_t: ~/s, hs_val_tpl: "{{ value_json.HSB.split(',')[0:2] | join(',') }}", fx_cmd_t: ~/fx/set, fx_list: [0, 1]}
  steps: [[s, '{"POWER": "ON"}'], [turn_on, {brightness: 80, color_temp_kelvin: 3000}], [s, '{"HSB": "10,20,30"}'], [turn_on, {effect: "1", hs_color: [5, 6]}], [s, '{"POWER": "OFF"}']]
light.json:
  config: {schema: json, cmd_t: ~/set, stat_t: ~/s, brightness: true, bri_scl: 254, sup_clrm: [xy, color_temp], effect: true, fx_list: [blink], min_mirs: 150, max_mirs: 500}
  steps:
    [[s, '{"state": "ON", "brightness": 254, "color_mode": "xy", "color": {"x": 0.46, "y": 0.41}, "color_temp": 370}'],
     [s, '{"state": "ON", "brightness": 1, "color_mode": "color_temp", "color_temp": 370, "effect": null}'],
     [s, '{"state": "ON", "brightness": 100, "color_mode": "hs", "color": {"h": 1, "s": 2}}'], [s, '{"brightness": 7}'],
     [s, '{"state": "ON", "color_mode": "color_temp", "color_temp": null, "brightness": null}'],
     [turn_on, {rgb_color: [255, 0, 0], brightness_pct: 50, transition: 1.5}], [turn_on, {effect: blink, flash: long}], [turn_on, {color_temp_kelvin: 9000}],
     [turn_off, {transition: 3, flash: short}], [s, '{"state": null}']]
light.json_rgb:
  config: {schema: json, cmd_t: ~/set, sup_clrm: [rgb, white], whit_scl: 50, flsh: false, trns: false}
  steps: [[turn_on, {rgb_color: [255, 100, 0], brightness: 100, transition: 2}], [turn_on, {white: 200}], [turn_on, {brightness: 20}], [turn_off, {}]]
light.json_rgbww:
  config: {schema: json, cmd_t: ~/set, stat_t: ~/s, sup_clrm: [rgbww], brightness: true, clrm: true}
  steps: [[s, '{"state": "ON", "color_mode": "rgbww", "brightness": 9, "color": {"r": 1, "g": 2, "b": 3, "c": 4, "w": 5}}'], [turn_on, {color_temp_kelvin: 3000}], [turn_on, {hs_color: [30, 40]}]]
light.json_of_old:
  config: {schema: json, cmd_t: ~/set, stat_t: ~/s, brightness: true, rgb: true, color_temp: true, color_mode: true}
  steps: [[s, '{"state": "ON", "brightness": 9, "color": {"r": 1, "g": 2, "b": 3}}'], [turn_on, {rgb_color: [1, 2, 3], brightness: 5}]]
light.json_no_mode:
  config: {schema: json, cmd_t: ~/set, stat_t: ~/s, sup_clrm: [color_temp], clr_temp_k: true}
  steps: [[s, '{"state": "ON", "brightness": 9, "color_temp": 3000}'], [s, '{"state": "ON", "color_mode": "color_temp", "color_temp": 3100}'], [turn_on, {brightness: 4, color_temp_kelvin: 4000}]]
light.json_bad_modes: {config: {schema: json, cmd_t: ~/set, sup_clrm: [onoff, rgb]}, steps: []}
light.template:
  config:
    schema: template
    cmd_t: ~/set
    stat_t: ~/s
    cmd_on_tpl: "on,{{ brightness | d }},{{ red | d }}-{{ green | d }}-{{ blue | d }},{{ hue | d }},{{ color_temp | d }},{{ effect | d }},{{ transition | d }},{{ flash | d }}"
    cmd_off_tpl: "off,{{ transition | d }}"
    stat_tpl: "{{ value_json.s }}"
    bri_tpl: "{{ value_json.b }}"
    r_tpl: "{{ value_json.c[0] }}"
    g_tpl: "{{ value_json.c[1] }}"
    b_tpl: "{{ value_json.c[2] }}"
    clr_temp_tpl: "{{ value_json.t }}"
    fx_tpl: "{{ value_json.e }}"
    fx_list: [glow]
  steps:
    [[s, '{"s": "on", "b": 100, "c": [255, 0, 128], "t": null, "e": "glow"}'], [s, '{"s": "on", "b": 50, "c": [null, null, null], "t": 250}'],
     [turn_on, {rgb_color: [10, 200, 30], brightness: 9, transition: 2}], [turn_on, {color_temp_kelvin: 2500, effect: glow, flash: short}], [turn_off, {transition: 1}], [s, '{"s": "off"}']]
light.template_blind:
  config: {schema: template, cmd_t: ~/set, cmd_on_tpl: "{{ brightness | d(255) }}", cmd_off_tpl: "0", bri_tpl: "{{ value }}"}
  steps: [[turn_on, {brightness: 9}], [turn_off, {}]]

cover.position:
  config:
    {cmd_t: ~/set, stat_t: ~/s, pos_t: ~/s, set_pos_t: ~/set, val_tpl: "{{ value_json.state }}", pos_tpl: "{{ value_json.position }}",
     set_pos_tpl: '{"position": {{ position }}}', stat_open: OPEN, stat_clsd: CLOSE, stat_stopped: STOP, dev_cla: curtain}
  steps: [[s, '{"state": "OPEN", "position": 70}'], [s, '{"state": "STOP", "position": 70}'], [s, '{"state": "CLOSE", "position": 0}'], [s, '{"state": "STOP", "position": 0}'],
          [s, '{"state": "closing"}'],
          [toggle, {}], [set_cover_position, {position: 33}], [open_cover, {}], [s, '{"state": null, "position": null}']]
cover.upside_down:
  config: {cmd_t: ~/set, pos_t: ~/p, set_pos_t: ~/p/set, pos_open: 0, pos_clsd: 255, pl_stop: null}
  steps: [[p, "255"], [p, "100.5"], [p, "300"], [set_cover_position, {position: 30}], [stop_cover, {}], [p, '{"position": 20, "tilt_position": 40}']]
cover.blind:
  config: {cmd_t: ~/set, dev_cla: garage}
  steps: [[open_cover, {}], [toggle, {}], [stop_cover, {}]]
cover.states:
  config: {stat_t: ~/s}
  steps: [[s, opening], [s, stopped], [s, closing], [s, stopped], [s, ajar], [open_cover, {}]]
cover.tilt:
  config: {cmd_t: ~/set, tilt_cmd_t: ~/t/set, tilt_status_t: ~/t, tilt_min: 0, tilt_max: 180, tilt_opnd_val: 90}
  steps: [[t, "45"], [t, "200"], [open_cover_tilt, {}], [close_cover_tilt, {}], [set_cover_tilt_position, {tilt_position: 33}], [stop_cover_tilt, {}], [toggle_cover_tilt, {}], [open_cover, {}]]
cover.tilt_blind:
  config: {tilt_cmd_t: ~/t/set, tilt_cmd_tpl: "{{ tilt_position }}/{{ value }}/{{ tilt_max }}", tilt_min: 10, tilt_max: 0, tilt_opnd_val: 0, tilt_clsd_val: 10}
  steps: [[open_cover_tilt, {}], [set_cover_tilt_position, {tilt_position: 25}], [toggle_cover_tilt, {}]]

valve.position:
  config: {cmd_t: ~/set, stat_t: ~/s, pos: true, pos_open: 255, pl_stop: STOP}
  steps: [[s, "128"], [s, '{"state": "closing", "position": 20}'], [s, "0"], [s, opening], [set_valve_position, {position: 40}], [open_valve, {}], [stop_valve, {}], [s, '{"state": "opening", "position": 255}']]
valve.blind:
  config: {cmd_t: ~/set, cmd_tpl: "<{{ value }}>", dev_cla: gas}
  steps: [[open_valve, {}], [toggle, {}]]

lock.coded:
  config: {cmd_t: ~/set, stat_t: ~/s, pl_open: OPEN, cod_form: '^\d{4}$', cmd_tpl: "{{ value }} {{ code }}"}
  steps: [[s, LOCKED], [s, JAMMED], [s, UNLOCKING], [s, OPEN], [s, ajar], [unlock, {code: "1234"}], [lock, {code: "1"}], [open, {code: "0000"}], [s, None]]
lock.blind: {config: {cmd_t: ~/set}, steps: [[lock, {}], [open, {}], [unlock, {}]]}

alarm_control_panel.remote:
  config: {cmd_t: ~/set, stat_t: ~/s, code: REMOTE_CODE, cmd_tpl: "{{ action }} {{ code }}", cod_arm_req: false, sup_feat: [arm_home, trigger]}
  steps: [[s, disarmed], [alarm_arm_home, {}], [alarm_arm_away, {}], [s, pending], [alarm_disarm, {code: "12"}], [alarm_disarm, {}], [alarm_trigger, {code: "1"}], [s, asleep], [s, None]]
alarm_control_panel.no_code:
  config: {cmd_t: ~/set, stat_t: ~/s}
  steps: [[alarm_arm_night, {}], [alarm_arm_night, {code: "1"}], [alarm_disarm, {}]]

siren.json:
  config: {cmd_t: ~/set, stat_t: ~/s, av_tones: [bell, horn]}
  steps: [[turn_on, {tone: bell, duration: 5, volume_level: 0.5}], [s, '{"state": "ON", "tone": "horn", "duration": 3}'], [turn_on, {tone: harp}], [s, "OFF"], [turn_off, {}]]
siren.blind:
  config: {cmd_t: ~/set, cmd_tpl: "{{ value }} {{ duration | d }}", cmd_off_tpl: hush, sup_vol: false}
  steps: [[turn_on, {duration: 2, volume_level: 1}], [turn_off, {}]]

fan.full:
  config:
    {cmd_t: ~/set, stat_t: ~/s, pct_cmd_t: ~/p/set, pct_stat_t: ~/p, spd_rng_max: 6, pr_mode_cmd_t: ~/m/set, pr_mode_stat_t: ~/m, pr_modes: [auto, sleep],
     osc_cmd_t: ~/o/set, osc_stat_t: ~/o, dir_cmd_t: ~/d/set, dir_stat_t: ~/d}
  steps:
    [[s, "ON"], [p, "2"], [m, auto], [o, oscillate_on], [d, reverse], [p, "9"], [m, turbo], [increase_speed, {}], [set_percentage, {percentage: 0}], [turn_on, {percentage: 50, preset_mode: sleep}],
     [oscillate, {oscillating: false}], [set_direction, {direction: forward}], [p, None], [m, None], [p, "0"], [s, "OFF"]]
fan.blind:
  config: {cmd_t: ~/set, pct_cmd_t: ~/p/set, pct_cmd_tpl: "speed {{ value }}", pr_mode_cmd_t: ~/m/set, pr_modes: [auto]}
  steps: [[turn_on, {}], [set_percentage, {percentage: 40}], [set_preset_mode, {preset_mode: auto}], [decrease_speed, {percentage_step: 15}], [turn_off, {}]]

humidifier.full:
  config:
    {cmd_t: ~/set, stat_t: ~/s, hum_cmd_t: ~/h/set, hum_stat_t: ~/h, curr_hum_t: ~/c, mode_cmd_t: ~/m/set, mode_stat_t: ~/m, modes: [eco, boost], act_t: ~/a,
     min_hum: 30, max_hum: 80, dev_cla: dehumidifier}
  steps: [[s, "ON"], [h, "55.4"], [c, "61.6"], [m, eco], [a, drying], [h, "90"], [set_humidity, {humidity: 40}], [set_humidity, {humidity: 10}], [set_mode, {mode: boost}], [s, "OFF"], [h, None]]
humidifier.blind: {config: {cmd_t: ~/set, hum_cmd_t: ~/h/set}, steps: [[turn_on, {}], [set_humidity, {humidity: 40}]]}

climate.reporting:
  config:
    {mode_cmd_t: ~/m/set, mode_stat_t: ~/m, temp_cmd_t: ~/t/set, temp_stat_t: ~/t, curr_temp_t: ~/c, act_t: ~/a, fan_mode_cmd_t: ~/f/set, fan_mode_stat_t: ~/f,
     swing_mode_cmd_t: ~/w/set, swing_mode_stat_t: ~/w, pr_mode_cmd_t: ~/p/set, pr_mode_stat_t: ~/p, pr_modes: [eco], hum_cmd_t: ~/h/set, hum_stat_t: ~/h, curr_hum_t: ~/ch,
     modes: ["off", heat, cool], temp_step: 0.5, min_temp: "5", max_temp: "30"}
  steps:
    [[m, heat], [t, "21.55"], [c, "19.26"], [a, heating], [f, high], [w, "on"], [p, eco], [h, "45"], [ch, "50.5"], [m, dry], [p, None], [set_temperature, {temperature: 22, hvac_mode: cool}],
     [set_temperature, {temperature: 40}], [set_fan_mode, {fan_mode: low}], [set_swing_mode, {swing_mode: "off"}], [set_preset_mode, {preset_mode: none}], [set_humidity, {humidity: 60}],
     [turn_off, {}], [turn_on, {}], [t, None], [a, None], [m, None]]
climate.blind:
  config: {mode_cmd_t: ~/m/set, temp_cmd_t: ~/t/set, temp_cmd_tpl: "{{ value | int }}", pow_cmd_t: ~/power, temp_unit: F, swing_h_mode_cmd_t: ~/w/set, fan_mode_cmd_t: ~/f/set}
  steps: [[set_hvac_mode, {hvac_mode: heat}], [set_temperature, {temperature: 22}], [set_swing_horizontal_mode, {swing_horizontal_mode: "on"}], [turn_off, {}], [turn_on, {}], [toggle, {}]]
climate.range:
  config: {mode_cmd_t: ~/m/set, temp_cmd_t: ~/t/set, temp_lo_cmd_t: ~/lo/set, temp_hi_cmd_t: ~/hi/set, modes: [heat, heat_cool], precision: 1.0, init: 19}
  steps: [[set_hvac_mode, {hvac_mode: heat_cool}], [set_temperature, {target_temp_low: 18.4, target_temp_high: 24}], [set_hvac_mode, {hvac_mode: heat}], [set_temperature, {temperature: 20}]]
climate.one_template:
  config: {mode_stat_t: ~/m, curr_temp_t: ~/c, val_tpl: "{{ value_json.v }}"}
  steps: [[m, '{"v": "auto"}'], [c, '{"v": 20}'], [c, '{}']]

water_heater.reporting:
  config: {mode_cmd_t: ~/m/set, mode_stat_t: ~/m, temp_cmd_t: ~/t/set, temp_stat_t: ~/t, curr_temp_t: ~/c, pow_cmd_t: ~/power, modes: ["off", eco], min_temp: 30, max_temp: 75}
  steps: [[m, eco], [t, "55"], [c, "48.27"], [set_temperature, {temperature: 60}], [set_operation_mode, {operation_mode: "off"}], [set_operation_mode, {operation_mode: gas}], [turn_on, {}], [turn_off, {}]]
water_heater.blind:
  config: {mode_cmd_t: ~/m/set, temp_cmd_t: ~/t/set}
  steps: [[set_temperature, {temperature: 50, operation_mode: gas}]]

vacuum.full:
  config: {cmd_t: ~/set, stat_t: ~/s, set_fan_spd_t: ~/fan, send_cmd_t: ~/raw, fanspd_lst: [min, max], sup_feat: [start, pause, stop, return_home, status, locate, clean_spot, fan_speed, send_command]}
  steps:
    [[s, '{"state": "docked", "fan_speed": "min", "battery_level": 50}'], [s, '{"state": "cleaning"}'], [start, {}], [pause, {}], [return_to_base, {}], [locate, {}], [set_fan_speed, {fan_speed: max}],
     [send_command, {command: go, params: {room: 2}}], [send_command, {command: home}], [s, '{"state": "lost"}'], [s, '{"state": null}']]
vacuum.plain: {config: {cmd_t: ~/set}, steps: [[stop, {}], [pause, {}], [clean_spot, {}]]}

lawn_mower.reporting:
  config: {activity_state_topic: ~/s, start_mowing_command_topic: ~/go, dock_cmd_t: ~/dock, dock_cmd_tpl: "<{{ value }}>"}
  steps: [[s, mowing], [s, flying], [start_mowing, {}], [dock, {}], [pause, {}], [s, None]]
lawn_mower.blind: {config: {pause_command_topic: ~/pause}, steps: [[pause, {}]]}

number.reporting:
  config: {cmd_t: ~/set, stat_t: ~/s, min: -5, max: "5", step: 0.5, unit_of_meas: °C, dev_cla: temperature, mode: box}
  steps: [[s, "2"], [s, "-2"], [s, "2.50"], [s, "9"], [s, two], [set_value, {value: 3}], [set_value, {value: -0.5}], [set_value, {value: 6}], [s, None]]
number.fahrenheit:
  config: {cmd_t: ~/set, min: 32, max: 212, unit_of_meas: °F, dev_cla: temperature, cmd_tpl: "{{ value | round(1) }}"}
  steps: [[set_value, {value: 50}]]
number.defaults: {config: {cmd_t: ~/set}, steps: [[set_value, {value: 0}], [set_value, {value: 1.5}]]}

select.reporting:
  config: {cmd_t: ~/set, stat_t: ~/s, ops: [one, "2", 三], val_tpl: "{{ value_json.o }}", cmd_tpl: '{"o": "{{ value }}"}'}
  steps: [[s, '{"o": 2}'], [s, '{"o": "four"}'], [select_next, {}], [select_option, {option: four}], [s, '{"o": null}']]
select.with_none: {config: {cmd_t: ~/set, stat_t: ~/s, ops: [none, some]}, steps: [[s, some], [s, none]]}

text.reporting:
  config: {cmd_t: ~/set, stat_t: ~/s, min: 2, max: 5, ptrn: "[a-z]+"}
  steps: [[s, abc], [set_value, {value: abcd}], [set_value, {value: "12"}], [set_value, {value: a}]]
text.blind: {config: {cmd_t: ~/set, mode: password}, steps: [[set_value, {value: 你好}], [set_value, {value: ""}]]}

button.plain: {config: {cmd_t: ~/set, dev_cla: restart, pl_prs: ""}, steps: [[press, {}]]}
button.bytes: {config: {cmd_t: ~/set, cmd_tpl: "{{ 16706 | pack('>H') }}"}, steps: [[press, {}]]}
scene.plain: {config: {cmd_t: ~/set, pl_on: '{"scene_recall": 1}'}, steps: [[turn_on, {}]]}
notify.plain: {config: {cmd_t: ~/set, cmd_tpl: "say {{ value }}"}, steps: [[send_message, {message: 你好, title: T}]]}

event.doorbell:
  config: {stat_t: ~/s, evt_typ: [press, hold], dev_cla: button}
  steps: [[s, '{"event_type": "press", "button": 2}'], [s, '{"event_type": "kick"}'], [s, press], [s, '{"event_type": "hold"}']]

update.json:
  config: {stat_t: ~/s, cmd_t: ~/set, pl_inst: go, dev_cla: firmware, rel_u: "https://example.org/notes"}
  steps:
    [[s, '{"installed_version": "1.0", "latest_version": "1.1", "title": "Firmware"}'], [install, {}], [s, '{"update_percentage": 40.4}'], [s, '{"in_progress": false}'], [skip, {}],
     [s, '{"installed_version": 1.1, "update_percentage": null}'], [install, {}], [s, '{"installed_version": "0.9", "colour": "red"}']]
update.two_topics:
  config: {stat_t: ~/s, l_ver_t: ~/l, l_ver_tpl: "{{ value_json.v }}"}
  steps: [[s, "2024.1.0"], [l, '{"v": "2024.2.0b1"}'], [s, "2024.2"], [install, {}]]

device_tracker.words:
  config: {stat_t: ~/s, pl_home: in, pl_not_home: out, src_type: router}
  steps: [[s, in], [s, out], [s, Office], [s, None]]
device_tracker.position:
  config: {json_attr_t: ~/a}
  steps: [[a, '{"latitude": 10.5, "longitude": 20.5, "gps_accuracy": 5, "speed": 3}'], [a, '{"latitude": "north", "longitude": 1}']]

camera.plain: {config: {t: ~/picture}, steps: [[picture, x]]}
image.plain: {config: {img_t: ~/picture, img_e: b64, cont_type: image/png}, steps: [[picture, eA==]]}

date.reporting:
  config: {cmd_t: ~/set, stat_t: ~/s}
  steps: [[s, "2024-05-06"], [s, never], [set_value, {date: "2025-01-02"}], [s, None]]
time.reporting:
  config: {cmd_t: ~/set, stat_t: ~/s}
  steps: [[s, "07:08"], [s, "07:08:09"], [set_value, {time: "22:30"}], [s, None]]
datetime.reporting:
  config: {cmd_t: ~/set, stat_t: ~/s}
  steps: [[s, "2024-05-06T07:08:09+08:00"], [s, "2024-05-06T09:00:00"], [set_value, {datetime: "2025-01-02T03:04:05+01:00"}], [s, None]]
datetime.in_a_zone:
  config: {cmd_t: ~/set, stat_t: ~/s, tz: Europe/Helsinki}
  steps: [[s, "2024-05-06T09:00:00"], [s, "2024-05-06T07:08:09+08:00"], [set_value, {datetime: "2025-01-02T03:04:05+01:00"}]]
