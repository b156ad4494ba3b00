# Home Assistant looks at an entity's device class only when a rule is turned on, so these cases
# turn the rule off and on once their entities exist.
behaviors:
  yaml: |
    automation:
      - {triggers: {trigger: light.turned_on, target: &lights {entity_id: [light.$_a, light.$_b, switch.$]}}, actions: {event: $_seen, event_data: {each: "{{ [trigger.entity_id, trigger.platform, trigger.for] }}"}}}
      - {triggers: {trigger: light.turned_on, target: *lights, options: {behavior: first}}, actions: [delay: 0.05, {event: $_seen, event_data: {is: first}}]}
      - {triggers: {trigger: light.turned_on, target: *lights, options: {behavior: all}}, actions: [delay: 0.1, {event: $_seen, event_data: {is: all}}]}
  steps: [[set, light.$_a, "off"], [set, light.$_b, "on"], [set, light.$_b, "off"], [set, switch.$, "off"], [set, switch.$, "on"], [set, light.$_a, "on"], [set, light.$_b, "on"], [set, light.$_b, unavailable], [set, light.$_a, "off"], [set, light.$_a, "on"], [set, light.$_b, "on"]]
all_for:
  yaml: |
    automation:
      alias: $
      triggers: {trigger: motion.cleared, target: {entity_id: [binary_sensor.$_a, binary_sensor.$_b, binary_sensor.$_c]}, options: {behavior: all, for: 1}}
      actions: {event: $_seen, event_data: {last: "{{ trigger.entity_id }}"}}
  steps: [[set, binary_sensor.$_c, "on", {device_class: door}], [set, binary_sensor.$_a, "on", &motion {device_class: motion}], [set, binary_sensor.$_b, "off", *motion], [call, automation.turn_off, {entity_id: automation.$}], [call, automation.turn_on, {entity_id: automation.$}], [set, binary_sensor.$_a, "off", *motion], [set, binary_sensor.$_b, "on", *motion], [sleep, 1], [set, binary_sensor.$_b, "off", *motion], [sleep, 1.2]]
doors:
  yaml: |
    automation:
      alias: $
      triggers:
        - {trigger: door.opened, target: &doors {entity_id: [binary_sensor.$, cover.$]}}
        - {trigger: door.closed, target: *doors}
      actions:
        - {event: $_seen, event_data: {by: "{{ trigger.platform }}"}}
        - {condition: door.is_closed, target: *doors, options: {behavior: all}}
        - {event: $_seen, event_data: {all: closed}}
  steps: [[set, binary_sensor.$, "off", {device_class: door}], [set, cover.$, closed, {device_class: door, is_closed: true}], [call, automation.turn_off, {entity_id: automation.$}], [call, automation.turn_on, {entity_id: automation.$}], [set, cover.$, opening, {device_class: door, is_closed: false}], [set, cover.$, open, {device_class: door, is_closed: false}], [set, binary_sensor.$, "on", {device_class: door}], [set, binary_sensor.$, "off", {device_class: door}], [set, cover.$, closed, {device_class: door, is_closed: true}]]
thresholds:
  yaml: |
    automation:
      alias: $
      mode: queued
      triggers:
        - {trigger: temperature.crossed_threshold, target: {entity_id: [sensor.$, climate.$]}, options: {threshold: {type: above, value: {number: 68, unit_of_measurement: °F}}}}
        - {trigger: temperature.changed, target: {entity_id: sensor.$}, options: {threshold: {type: outside, value_min: {number: 0, unit_of_measurement: °C}, value_max: {active_choice: entity, number: 1, entity: sensor.$_limit}}}}
      actions: {event: $_seen, event_data: {at: "{{ [trigger.platform, trigger.to_state.state] }}"}}
  steps: [[set, climate.$, heat], [set, sensor.$, 19, &warm {device_class: temperature, unit_of_measurement: °C}], [call, automation.turn_off, {entity_id: automation.$}], [call, automation.turn_on, {entity_id: automation.$}], [set, sensor.$, 21, *warm], [set, sensor.$, 31, *warm], [set, sensor.$_limit, 303.15, {unit_of_measurement: K}], [set, sensor.$, 32, *warm], [set, sensor.$, 29, *warm], [set, sensor.$, -1, *warm], [set, climate.$, heat, {current_temperature: 60, temperature_unit: °F}], [set, climate.$, heat, {current_temperature: 70, temperature_unit: °F}]]
shares_and_gases:
  yaml: |
    automation:
      alias: $
      triggers:
        - {trigger: light.brightness_crossed_threshold, target: {entity_id: light.$}, options: {threshold: {type: between, value_min: {number: 40}, value_max: {number: 60}}}}
        - {trigger: air_quality.co_crossed_threshold, target: {entity_id: sensor.$}, options: {threshold: {type: above, value: {number: 9, unit_of_measurement: ppm}}}}
      actions: {event: $_seen, event_data: {by: "{{ trigger.entity_id }}"}}
  steps: [[set, light.$, "off"], [set, light.$, "on", {brightness: 128}], [set, light.$, "on", {brightness: 130}], [set, light.$, "on", {brightness: 60}], [set, sensor.$, 1, &gas {device_class: carbon_monoxide, unit_of_measurement: mg/m³}], [call, automation.turn_off, {entity_id: automation.$}], [call, automation.turn_on, {entity_id: automation.$}], [set, sensor.$, 10.4, *gas], [set, sensor.$, 10.6, *gas]]
lasting_condition:
  yaml: |
    script:
      $:
        sequence:
          - {condition: power.is_value, target: {entity_id: sensor.$}, options: {for: 1, threshold: {type: above, value: {number: 1, unit_of_measurement: kW}}}}
          - {event: $_seen}
  steps: [[set, sensor.$, 1200, &watts {device_class: power, unit_of_measurement: W}], [call, script.$], [sleep, 0.6], [set, sensor.$, 1300, *watts], [call, script.$], [set, sensor.$, 900, *watts], [set, sensor.$, 1300, *watts], [call, script.$]]
helpers:
  yaml: |
    counter: {$: {maximum: 2}}
    timer: {$: {duration: 3}}
    input_button: {$: }
    input_select: {$: {options: [a, b]}}
    automation:
      alias: $
      mode: queued
      triggers:
        - {trigger: counter.incremented, target: &counter {entity_id: counter.$}}
        - {trigger: counter.maximum_reached, target: *counter}
        - {trigger: counter.reset, target: *counter}
        - {trigger: timer.started, target: &timer {entity_id: timer.$}}
        - {trigger: timer.finished, target: *timer}
        - {trigger: timer.remaining_time_reached, target: *timer, options: {remaining: {seconds: 1}}}
        - {trigger: button.pressed, target: {entity_id: input_button.$}}
        - {trigger: select.selection_changed, target: {entity_id: input_select.$}}
      actions: {event: $_seen, event_data: {by: "{{ trigger.platform }}"}}
  steps: [[call, counter.increment, &counter {entity_id: counter.$}], [call, counter.increment, *counter], [call, counter.reset, *counter], [call, input_button.press, {entity_id: input_button.$}], [call, input_select.select_next, {entity_id: input_select.$}], [call, timer.start, {entity_id: timer.$}], [sleep, 3.2]]
remotes:
  yaml: |
    automation:
      alias: $
      mode: queued
      triggers:
        - {trigger: button.pressed, target: &remote {entity_id: event.$}}
        - {trigger: button.pressed, target: *remote, options: {press_count: 2}}
        - {trigger: button.held, target: *remote, options: {interval: 0.7}}
        - {trigger: button.hold_ended, target: *remote}
        - {trigger: event.received, target: *remote, options: {event_type: press_start}}
      actions: {event: $_seen, event_data: {at: "{{ [trigger.idx, trigger.repeat_count | default(none)] }}"}}
  steps: [[set, event.$, unknown, &remote {device_class: button, event_types: [press_start, single_press, multi_press, long_press_start, long_press_end]}], [call, automation.turn_off, {entity_id: automation.$}], [call, automation.turn_on, {entity_id: automation.$}], [set, event.$, t1, {<<: *remote, event_type: press_start}], [set, event.$, t2, {<<: *remote, event_type: single_press}], [set, event.$, t3, {<<: *remote, event_type: multi_press, press_count: 2}], [set, event.$, t4, {<<: *remote, event_type: long_press_start}], [sleep, 0.7], [set, event.$, t5, {<<: *remote, event_type: long_press_end}], [sleep, 0.7]]
players:
  yaml: |
    automation:
      alias: $
      mode: queued
      triggers:
        - {trigger: media_player.started_playing, target: &player {entity_id: media_player.$}}
        - {trigger: media_player.stopped_playing, target: *player}
        - {trigger: media_player.paused_playing, target: *player}
        - {trigger: media_player.muted, target: *player}
        - {trigger: media_player.unmuted, target: *player}
        - {trigger: climate.started_heating, target: {entity_id: climate.$}}
        - {trigger: climate.hvac_mode_changed, target: {entity_id: climate.$}, options: {hvac_mode: ["off", cool]}}
      actions: {event: $_seen, event_data: {by: "{{ trigger.platform }}"}}
  steps: [[set, media_player.$, "off"], [set, media_player.$, buffering, {volume_level: 0.5}], [set, media_player.$, playing, {volume_level: 0}], [set, media_player.$, paused, {volume_level: 0.1}], [set, media_player.$, idle], [set, climate.$, heat], [set, climate.$, heat, {hvac_action: heating}], [set, climate.$, cool], [set, climate.$, "off"]]
zones:
  yaml: |
    automation:
      alias: $
      triggers:
        - {trigger: zone.entered, target: &who {entity_id: device_tracker.$}, options: {zone: zone.$}}
        - {trigger: zone.left, target: *who, options: {zone: zone.$}}
        - {trigger: zone.occupancy_cleared, options: {zone: zone.$}}
      actions:
        - {event: $_seen, event_data: {by: "{{ trigger.platform }}"}}
        - {condition: zone.in_zone, target: *who, options: {zone: zone.$}}
        - {event: $_seen, event_data: {is: inside}}
  steps: [[set, device_tracker.$, not_home, {in_zones: []}], [set, device_tracker.$, park, {in_zones: [zone.$]}], [set, device_tracker.$, not_home, {in_zones: []}], [set, zone.$, 2], [set, zone.$, 0]]
