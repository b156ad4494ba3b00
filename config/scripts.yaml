# good_night:
#   sequence: {action: light.turn_off, target: {entity_id: all}}
