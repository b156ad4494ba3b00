# - name: Reading
#   entities: {light.demo_floor_lamp: {state: "on", brightness: 200}}
