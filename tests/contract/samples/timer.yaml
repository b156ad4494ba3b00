timer:
  tea: {duration: "00:03:00"}
