# What each sentence brings about in `homes/house_en.yaml`: the changes, or else [the answer].
# `@room` is where it is said. Recorded from the hub, then checked by a model.
- does: light.living brightness=100 on
  said:
  - Turn on the living room light
  - Activate the living room light
- does: light.b1 brightness=100 on
  said:
  - Turn on the lights in bedroom 1
  - Turn on the first bedroom's light
  - Turn on the lights in here @master
  - Turn on all the lights in this room @master
- does: light.b2 brightness=100 on
  said:
  - Turn on the light in the second bedroom
  - Turn on the second bedroom lights
- does: light.b1 brightness=100 on; light.b2 brightness=100 on
  said:
  - Turn on all the bedroom lights
  - Turn on the lights in both bedrooms
  - Turn on bedroom 1 and bedroom 2 lights
  - Turn on the second floor bedroom lights
- does: light.b1 brightness=100 on; light.b2 brightness=100 on; light.kid on
  said:
  - Turn on all the lights on the second floor
- does: light.living brightness=100 on; light.tv brightness=100 on
  said:
  - Turn on the ground floor lights
- does: light.kid on
  said:
  - Turn on the kids room light
  - Turn on the night light
  - Turn on Emma's light
- does: light.porch on
  said:
  - Turn on the front porch light
  - Turn on the front yard light
  - Could you please switch on the porch light for me?
  - Hey, turn the porch light on, would you?
  - Porch light, on
  - Set the porch light to on
- does: light.string on
  said:
  - Turn on the terrace lights
  - Turn on the rooftop lights
  - Turn on the string light
- does: light.guest on
  said:
  - Turn on the guest house lights
- does: light.living brightness=100 on; light.tv brightness=100 on; light.b1 brightness=100 on; light.b2 brightness=100 on; light.kid on; light.porch on; light.string on; light.guest on
  said:
  - Turn on all the lights in the house
  - Turn on all the lights @master
- does: switch.light on
  said:
  - Turn on the game room light
  - Turn on the game room lights
  - Turn on the lights in the game room
- does: media_player.tv volume_level=0.5 media_track=0 idle
  said:
  - Turn on the TV
- does: light.tv brightness=100 on
  said:
  - Turn on the TV light
- does: switch.plug on
  said:
  - Turn on the Christmas tree
- does: light.b1 brightness=128 on
  said:
  - Set bedroom 1 light to 50
- does: light.b2 brightness=128 on
  said:
  - Set bedroom 2 to 50% brightness
- does: light.b1 brightness=255 on
  said:
  - Set the brightness in bedroom 1 to 100%
- does: '[Set Bedroom 1 Light to 0%.]'
  said:
  - Set bedroom 1 light brightness to 0
- does: light.living brightness=191 on
  said:
  - Change the brightness of the living room light to 75 percent
- does: light.living brightness=64 on
  said:
  - Adjust the living room light to be 25% bright
- does: light.living brightness=128 on
  said:
  - Make the living room light 50% brighter
- does: light.living brightness=100 rgbw_color=[0, 0, 255, 0] rgb_color=[0, 0, 255] on
  said:
  - Set the living room light color to blue
- does: light.b1 brightness=100 rgbw_color=[255, 0, 0, 0] rgb_color=[255, 0, 0] on
  said:
  - Change the color to red @master
  - Set the bedroom light to red @master
- does: light.b1 brightness=102 on
  said:
  - Set brightness to 40% @master
- does: light.b1 brightness=51 on
  said:
  - Make it brighter @master
- does: light.living brightness=100 rgbw_color=[255, 121, 0, 132] rgb_color=[255, 167, 87] on
  said:
  - Turn the living room light to a warm white color
- does: lock.smart locked
  said:
  - Lock the front door
  - Lock the entry door
  - Lock the smart lock
  - Lock the entry
- does: lock.rear locked
  said:
  - Lock the back door
- does: lock.smart locked; lock.rear locked
  said:
  - Lock the doors
  - Lock both doors
  - Lock all of the doors please
  - Lock the front and back doors
  - Lock the locks
  - Lock all the locks in the house
- does: '[Which one: Rear Door Lock or Smart Lock?]'
  said:
  - Lock the door
- does: valve.f current_position=100 open
  said:
  - Open the front yard valve
  - Turn on the front yard irrigation
  - Water the front lawn
  - Turn on the sprinklers in the front yard
  - Water the plants in the front yard
- does: '[Which one: Irrigation Valve in the Back yard or Irrigation Valve in the Front yard?]'
  said:
  - Open the irrigation valve
  - Water the lawn
- does: valve.f current_position=100 open; valve.b current_position=100 open
  said:
  - Open the irrigation valves
  - Open all the irrigation valves
- does: valve.b current_position=100 open
  said:
  - Water the back yard
- does: valve.b current_position=50 open
  said:
  - Open the backyard valve to 50%
- does: valve.f current_position=50 open
  said:
  - Set the front yard valve to 50% open
- does: valve.main closed
  said:
  - Turn off the water
  - Close the main water valve
  - Close all valves
- does: '[Which one: Garage Door 1 or Garage Door 2?]'
  said:
  - Open the garage door
- does: cover.g2 current_position=100 open
  said:
  - Open garage door 2
  - Open the second garage door
- does: cover.g1 current_position=100 open; cover.g2 current_position=100 open
  said:
  - Open both garage doors
  - Open the garage doors
- does: cover.b current_position=100 open
  said:
  - Open the bedroom blinds
  - Open the blinds in bedroom 1
  - Open the blinds
  - Open the blinds @master
  - Open the curtains @master
  - Open the bedroom curtains
  - Open the bedroom 1 curtains
- does: cover.l current_position=100 open
  said:
  - Open the living room blinds
  - Open all the curtains
  - Slide the curtain open
- does: cover.l current_position=40 open
  said:
  - Set the smart curtain position to 40%
- does: cover.l current_position=50 open
  said:
  - Open the smart curtain to the halfway point
- does: '[Which one: Nest Hub or Outdoor Speakers?]'
  said:
  - Pause the music
  - Turn the volume down to 50%
  - Stop it
  - Next
- does: media_player.nest paused
  said:
  - Pause the music @living
  - Pause the Nest
- does: media_player.out paused
  said:
  - Pause the outdoor speaker
  - Pause the music outside
  - Pause the music on the terrace
- does: media_player.out paused; media_player.nest paused
  said:
  - Pause the speakers
  - Pause all speakers
  - Pause all music
- does: media_player.out media_track=3
  said:
  - Next track on outdoor speakers
  - Outdoor speakers next song
  - Skip to the next song playing on the outdoor speakers
- does: media_player.out media_track=1
  said:
  - Play the previous song on the Outdoor Speakers
  - Go back one track on the outdoor speakers
- does: media_player.out volume_level=0.2
  said:
  - Set the rooftop terrace volume to 20%
  - Set the volume level of the music on the terrace to 20%
- does: media_player.nest volume_level=0.0
  said:
  - Set the volume in the living room to 0
- does: media_player.out volume_level=0.0
  said:
  - Set volume of outdoor speakers to zero
- does: media_player.out volume_level=0.8
  said:
  - Turn the outdoor speakers up to 80%
  - Increase the outdoor speakers volume to 80%
- does: media_player.out volume_level=1.0
  said:
  - Turn the outdoor speakers to full volume
- does: media_player.out volume_level=0.1
  said:
  - Turn down the volume to 10% on the outdoor speakers
- does: media_player.nest volume_level=0.2
  said:
  - Set the music volume to 20% @living
- does: media_player.out off
  said:
  - Turn off the music on the rooftop
- does: media_player.out volume_level=0.0 is_volume_muted=True; media_player.nest volume_level=0.0 is_volume_muted=True
  said:
  - Mute all speakers
- does: media_player.out idle
  said:
  - Stop the outdoor speakers
- does: media_player.out volume_level=0.4
  said:
  - Make the outdoor speakers quieter
- does: media_player.nest idle
  said:
  - Stop the music playing in the living room
- does: vacuum.d cleaning
  said:
  - Start the downstairs vacuum
  - Vacuum downstairs
  - Start vacuuming downstairs
  - Start the vacuum @living
  - Clean the living room with the Roborock
  - Please have Roborock Downstairs clean the living room
- does: '[Which one: Roborock Downstairs or Roborock Upstairs?]'
  said:
  - Start the Roborock
- does: vacuum.u returning
  said:
  - Send the upstairs vacuum home
  - Return the vacuum to base
  - Return the Roborock to its dock
  - Stop vacuuming and return to base
- does: vacuum.u idle
  said:
  - Stop the vacuum
- does: vacuum.d returning; vacuum.u returning
  said:
  - Send all vacuums home
- does: vacuum.u paused
  said:
  - Pause the vacuum
- does: '[Which one: Air Purifier or Bedroom Fan?]'
  said:
  - Turn on the fan
- does: fan.air percentage=100 on
  said:
  - Turn on the purifier
- does: fan.b percentage=100 on
  said:
  - Turn on the fan in the bedroom
  - Put the bedroom fan on high
- does: fan.b percentage=33 on
  said:
  - Set the bedroom fan speed to 33%
- does: fan.b percentage=50 on
  said:
  - Turn the bedroom fan to medium
- does: fan.air percentage=50 on
  said:
  - Set the air purifier to half speed
- does: todo.t 1
  said:
  - Add milk to my Trader Joe's list
  - Add buy 2 apples to Trader Joe's
  - I need to add milk to my Trader Joe's list
- does: todo.p 1
  said:
  - Add homework to my todo list
  - Add homework to my to-do list
  - Add homework to my task list
  - Add call mom to my personal list
- does: '[Which one: Personal Tasks or Trader Joe''S?]'
  said:
  - Create a task to pay rent
- does: todo.p 1; todo.t 1
  said:
  - Add pay rent to personal tasks and add milk to trader joes
- does: '[No, Porch Light is off.]'
  said:
  - Is the porch light on
- does: '[Which one: Nest Hub, Outdoor Speakers or Smart TV?]'
  said:
  - Play
- does: passed on
  said:
  - Turn on the lights in bedrooms 1 and 2
  - Turn on the outdoor lights
  - Would you mind turning on the porch light?
  - Dim bedroom 1 light by half
  - Shut off the main water
  - Open the bedroom 2 blinds
  - Open the smart curtain by 30%
  - Open the smart curtain a little
  - Skip the song on the rooftop
  - Replay the previous track outside
  - Turn on the bedroom 2 fan
  - Add milk to the trader joes shopping list
  - Put apples on the shopping list
  - Add "pay rent" as a task
  - The porch light is on
  - I turned on the porch light
  - Never turn on the porch light
  - Turn on the porch light at sunset
  - Turn on the porch light when I get home
  - Get me a coffee
  - Have a nice day
  - Water is wet
  - Clean up
  - Open sesame
  - Lock screen
  - Turn on the light for a second
  - Start over
  - Cut it out
  - Turn on bedroom 3 light
  - Can the porch light turn on?
  - Close
  - Open
  - 'On'
  - Up
  - Set to 50
  - Turn on the lights, not the porch light
  - Next week
