input_datetime:
  alarm: {has_time: true}
