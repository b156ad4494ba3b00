input_boolean:
  guests: {name: Guests}
