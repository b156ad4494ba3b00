automation:
  - alias: Night light
    triggers:
      - {trigger: time, at: "22:00"}
      - {trigger: state, entity_id: automation.night_light, to: "off", for: 60}
    actions:
      - delay: 5
      - event: good_night
