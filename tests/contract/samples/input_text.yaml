input_text:
  note: {name: Note}
