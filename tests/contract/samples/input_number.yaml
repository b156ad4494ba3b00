input_number:
  target: {min: 5, max: 30}
