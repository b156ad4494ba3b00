blueprint:
  name: Motion light
  description: >-
    Turns lights on when something moves, and off once all has been still for a while.
  domain: automation
  input:
    sensors:
      name: Motion sensors
      selector: {entity: {filter: {domain: binary_sensor}, multiple: true}}
    lights:
      name: Lights
      selector: {target: {entity: {domain: light}}}
    stay_on:
      name: How long to stay on after the last motion
      default: {minutes: 2}
      selector: {duration: }
    illuminance:
      name: Light sensor
      description: With one, the lights come on only in the dark, or while it has no reading.
      default: ""
      selector: {entity: {filter: {domain: sensor, device_class: illuminance}}}
    dark_below:
      name: Dark below
      default: 30
      selector: {number: {min: 0, max: 2000, unit_of_measurement: lx}}

mode: restart
variables:
  sensors: !input sensors
  illuminance: !input illuminance
  dark_below: !input dark_below
triggers:
  - trigger: state
    entity_id: !input sensors
    to: "on"
conditions:
  # Once the lights are on it is no longer dark, and motion must still keep them on.
  - >-
    {{ this.attributes.current > 0 or not illuminance
       or states(illuminance) | float(-1) < dark_below }}
actions:
  - action: light.turn_on
    target: !input lights
  - wait_template: "{{ expand(sensors) | selectattr('state', 'eq', 'on') | list == [] }}"
  - delay: !input stay_on
  - action: light.turn_off
    target: !input lights
