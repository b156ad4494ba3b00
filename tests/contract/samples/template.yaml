template:
  - sensor:
      - name: Hour
        state: "{{ now().hour }} {{ states('sun.sun') }}"
    switch:
      - name: Pump
        turn_on: {delay: 1}
  - triggers: {trigger: time_pattern, minutes: /5}
    binary_sensor: {name: Tick, state: "true", auto_off: 5}
