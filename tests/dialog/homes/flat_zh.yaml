# The home of `flat_en.yaml`, with Chinese names.
areas:
  - {id: kitchen, name: 厨房, floor: 一楼}
  - {id: living, name: 客厅, floor: 一楼, aliases: [起居室]}
  - {id: hall, name: 玄关, floor: 一楼}
  - {id: master, name: 主卧, floor: 二楼}
  - {id: second, name: 次卧, floor: 二楼}
  - {id: bath, name: 卫生间, floor: 二楼}
  - {id: garage, name: 车库}
  - {id: garden, name: 后院}
devices:
  - {id: living_ear, area: living}
  - {id: master_ear, area: master}
entities:
  - {id: light.kitchen, name: 厨房灯, area: kitchen, state: "off",
     attributes: &dimmable {supported_color_modes: [brightness], brightness: 102}}
  - {id: light.counter, name: 橱柜灯带, area: kitchen, state: "off"}
  - {id: light.living, name: 吸顶灯, area: living, state: "on",
     attributes: {supported_color_modes: [color_temp, rgb], color_mode: rgb, brightness: 153, rgb_color: [9, 9, 9]}}
  - {id: light.floor, name: 落地灯, area: living, state: "on", attributes: *dimmable}
  - {id: light.master, name: 吸顶灯, area: master, state: "off", attributes: *dimmable}
  - {id: light.bedside, name: 床头灯, area: master, state: "on", aliases: [阅读灯], attributes: *dimmable}
  - {id: light.second, name: 次卧灯, area: second, state: "off"}
  - {id: light.garage, name: 车库灯, area: garage, state: "off"}
  - {id: switch.coffee, name: 咖啡机, area: kitchen, state: "off"}
  - {id: switch.heater, name: 热水器, area: bath, state: "on"}
  - {id: fan.master, name: 吊扇, area: master, state: "off",
     attributes: {supported_features: [SET_SPEED, OSCILLATE], speed_count: 4, oscillating: false}}
  - {id: fan.bath, name: 排气扇, area: bath, state: "on"}
  - {id: cover.garage, name: 车库门, area: garage, state: closed, attributes: {device_class: garage}}
  - {id: cover.left, name: 左窗帘, area: living, state: open,
     attributes: {device_class: blind, supported_features: &movable [OPEN, CLOSE, SET_POSITION, STOP]}}
  - {id: cover.right, name: 右窗帘, area: living, state: open, attributes: {device_class: blind, supported_features: *movable}}
  - {id: cover.master, name: 智能窗帘, area: master, state: closed, attributes: {device_class: curtain, supported_features: *movable}}
  - {id: valve.garden, name: 灌溉阀, area: garden, state: closed, attributes: {reports_position: true, supported_features: *movable}}
  - {id: lock.front, name: 前门锁, area: hall, state: locked}
  - {id: lock.back, name: 后门, area: kitchen, state: unlocked}
  - {id: climate.living, name: 客厅空调, area: living, state: heat,
     attributes: {supported_features: [TARGET_TEMPERATURE, TURN_ON, TURN_OFF], hvac_modes: ["off", heat, cool], temperature: 20, current_temperature: 19.5}}
  - {id: humidifier.master, name: 加湿器, area: master, state: "off", attributes: {humidity: 40}}
  - {id: media_player.speaker, name: 小爱音箱, area: kitchen, state: playing,
     attributes: {device_class: speaker, media_track: 3,
       supported_features: &player [PLAY, PAUSE, STOP, VOLUME_SET, VOLUME_MUTE, TURN_ON, TURN_OFF, NEXT_TRACK, PREVIOUS_TRACK]}}
  - {id: media_player.tv, name: 客厅电视, area: living, state: paused, attributes: {device_class: tv, supported_features: *player}}
  - {id: vacuum.robot, name: 石头扫地机, area: living, state: docked, attributes: {supported_features: [START, STOP, PAUSE, RETURN_HOME]}}
  - {id: todo.shopping, name: 购物清单, attributes: {todo_items: [鸡蛋]}}
  - {id: todo.chores, name: 家务}
  - {id: sensor.master, name: 温度, area: master, state: 18.25, attributes: {device_class: temperature, unit_of_measurement: °C}}
  - {id: sensor.lock, name: 前门锁电量, area: hall, state: 80, attributes: {device_class: battery, unit_of_measurement: "%"}}
  - {id: binary_sensor.window, name: 厨房窗户, area: kitchen, state: "on", attributes: {device_class: window}}
