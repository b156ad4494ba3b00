# In the format of `tonttu eval`.
areas:
  - {id: kitchen, name: Kitchen, floor: First Floor}
  - {id: living, name: Living Room, floor: First Floor, aliases: [lounge]}
  - {id: hall, name: Hall, floor: First Floor}
  - {id: master, name: Master Bedroom, floor: Upstairs}
  - {id: second, name: Bedroom 2, floor: Upstairs}
  - {id: bath, name: Bathroom, floor: Upstairs}
  - {id: garage, name: Garage}
  - {id: garden, name: Backyard}
devices:
  - {id: living_ear, area: living}
  - {id: master_ear, area: master}
entities:
  - {id: light.kitchen, name: Kitchen Light, area: kitchen, state: "off",
     attributes: &dimmable {supported_color_modes: [brightness], brightness: 102}}
  - {id: light.counter, name: Counter Strip, area: kitchen, state: "off"}
  - {id: light.living, name: Ceiling Light, area: living, state: "on",
     attributes: {supported_color_modes: [color_temp, rgb], color_mode: rgb, brightness: 153, rgb_color: [9, 9, 9]}}
  - {id: light.floor, name: Floor Lamp, area: living, state: "on", attributes: *dimmable}
  - {id: light.master, name: Ceiling Light, area: master, state: "off", attributes: *dimmable}
  - {id: light.bedside, name: Nightstand Lamp, area: master, state: "on", aliases: [reading light], attributes: *dimmable}
  - {id: light.second, name: Bedroom 2 Light, area: second, state: "off"}
  - {id: light.garage, name: Garage Door Opener, area: garage, state: "off"}
  - {id: switch.coffee, name: Coffee Maker, area: kitchen, state: "off"}
  - {id: switch.heater, name: Water Heater, area: bath, state: "on"}
  - {id: fan.master, name: Ceiling Fan, area: master, state: "off",
     attributes: {supported_features: [SET_SPEED, OSCILLATE], speed_count: 4, oscillating: false}}
  - {id: fan.bath, name: Exhaust Fan, area: bath, state: "on"}
  - {id: cover.garage, name: Garage Door Opener, area: garage, state: closed, attributes: {device_class: garage}}
  - {id: cover.left, name: Left Blind, area: living, state: open,
     attributes: {device_class: blind, supported_features: &movable [OPEN, CLOSE, SET_POSITION, STOP]}}
  - {id: cover.right, name: Right Blind, area: living, state: open, attributes: {device_class: blind, supported_features: *movable}}
  - {id: cover.master, name: Smart Curtain, area: master, state: closed, attributes: {device_class: curtain, supported_features: *movable}}
  - {id: valve.garden, name: Irrigation Valve, area: garden, state: closed, attributes: {reports_position: true, supported_features: *movable}}
  - {id: lock.front, name: Front Door Lock, area: hall, state: locked}
  - {id: lock.back, name: Back Door, area: kitchen, state: unlocked}
  - {id: climate.living, name: Thermostat, area: living, state: heat,
     attributes: {supported_features: [TARGET_TEMPERATURE, TURN_ON, TURN_OFF], hvac_modes: ["off", heat, cool], temperature: 20, current_temperature: 19.5}}
  - {id: humidifier.master, name: Humidifier, area: master, state: "off", attributes: {humidity: 40}}
  - {id: media_player.speaker, name: Sonos, area: kitchen, state: playing,
     attributes: {device_class: speaker, media_track: 3,
       supported_features: &player [PLAY, PAUSE, STOP, VOLUME_SET, VOLUME_MUTE, TURN_ON, TURN_OFF, NEXT_TRACK, PREVIOUS_TRACK]}}
  - {id: media_player.tv, name: Samsung Frame, area: living, state: paused, attributes: {device_class: tv, supported_features: *player}}
  - {id: vacuum.robot, name: Dusty, area: living, state: docked, attributes: {supported_features: [START, STOP, PAUSE, RETURN_HOME]}}
  - {id: todo.shopping, name: Shopping List, attributes: {todo_items: [eggs]}}
  - {id: todo.chores, name: Chores}
  - {id: sensor.master, name: Temperature, area: master, state: 18.25, attributes: {device_class: temperature, unit_of_measurement: °C}}
  - {id: sensor.lock, name: Front Door Lock Battery, area: hall, state: 80, attributes: {device_class: battery, unit_of_measurement: "%"}}
  - {id: binary_sensor.window, name: Kitchen Window, area: kitchen, state: "on", attributes: {device_class: window}}
