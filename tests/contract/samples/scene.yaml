scene:
  - name: Evening
    entities: {light.desk: on}
