input_select:
  mode: {options: [Day, Night]}
