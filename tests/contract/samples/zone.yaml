zone:
  - {name: Work, latitude: 60.2, longitude: 24.9}
