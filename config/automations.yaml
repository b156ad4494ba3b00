# - alias: Kitchen light at sunset
#   triggers: {trigger: sun, event: sunset}
#   actions: {action: light.turn_on, target: {entity_id: light.demo_kitchen}}
