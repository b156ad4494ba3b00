input_button:
  bell: {name: Bell}
