counter:
  visits: {name: Visits}
