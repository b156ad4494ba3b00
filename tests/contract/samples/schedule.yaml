schedule:
  heating:
    monday: [{from: "07:00", to: "09:00"}]
