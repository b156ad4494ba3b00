local_calendar:
  family: {name: Family}
