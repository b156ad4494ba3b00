local_todo:
  chores: {name: Chores}
