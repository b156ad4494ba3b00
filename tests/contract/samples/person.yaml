person:
  - {id: mia, name: Mia, device_trackers: [device_tracker.phone]}
