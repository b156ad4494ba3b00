group:
  downstairs: [light.desk, switch.kettle]
