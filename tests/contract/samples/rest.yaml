rest:
  - resource: http://127.0.0.1:$PORT/
    sensor: [{name: Price}]
