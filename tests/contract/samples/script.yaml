script:
  ring:
    sequence:
      - event: ring
