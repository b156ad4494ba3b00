# What each sentence brings about in `homes/flat_en.yaml`: the changes, or else [the answer].
# `@room` is where it is said. Recorded from the hub, then checked by a model.
- does: light.kitchen brightness=102 on; light.counter on
  said:
  - Turn on the light in the kitchen
  - Turn on the kitchen lights
  - Kitchen lights on please
  - Switch the lights on in the kitchen
  - Lights on in the kitchen
  - In the kitchen, turn on the lights
  - I need light in the kitchen
  - I'd like the kitchen lights turned on
  - Illuminate the kitchen
  - Light up the kitchen
  - It's too dark in the kitchen
- does: light.living off; light.floor off; light.bedside off
  said:
  - Turn off all the lights
  - Turn off every light in the house
  - Turn off the lights in all rooms
  - All lights off
  - Turn off the lights everywhere
- does: light.bedside off
  said:
  - Turn off all lights upstairs
  - Turn off the night stand light
  - Turn off the reading lamp
- does: light.master brightness=102 on; light.second on
  said:
  - Turn on the upstairs lights
  - Turn on the bedroom lights
- does: light.living off; light.floor off
  said:
  - Turn off the lights on the first floor
  - Turn off the 1st floor lights
  - Lights off @living
  - Turn off the light @living
  - Shut the living room lights off
  - Kill the lights in the lounge
  - Please switch off the lights in the living room
  - Turn the living room's lights off
- does: light.second on
  said:
  - Turn on the second bedroom light
  - Turn on the bedroom two light
- does: '[Which one: Nightstand Lamp, Ceiling Light or Bedroom 2 Light?]'
  said:
  - Turn on the bedroom light
- does: light.master brightness=102 on
  said:
  - Turn on the lights @master
  - Turn on the ceiling light @master
- does: '[There are 8 of those. Which one, or in which room?]'
  said:
  - Turn on the light
  - Turn off the lights
  - Lights out
- does: light.floor off
  said:
  - Turn off the lamp @living
  - Power off the floor lamp
  - Can you turn the lamp in the living room off
  - Turn off the living room lamp
- does: '[Which one: Ceiling Light in the Living Room or Ceiling Light in the Master Bedroom?]'
  said:
  - Turn on the ceiling light
- does: light.kitchen brightness=102 on
  said:
  - I want the kitchen light on
  - Can I have the kitchen light on?
  - Make sure the kitchen light is on
- does: light.living off; light.bedside off
  said:
  - Turn off all the lights except the floor lamp
- does: light.garage on
  said:
  - Turn on the garage light
  - Turn on the garage door light
  - Turn on the garage door opener light
- does: light.kitchen brightness=128 on
  said:
  - Set the kitchen light to 50%
  - Set the kitchen light to fifty percent brightness
- does: light.floor brightness=51
  said:
  - Set the brightness of the floor lamp to 20
- does: light.floor brightness=26
  said:
  - Dim the floor lamp to 10%
  - Bring the floor lamp down to 10 percent
  - Reduce the floor lamp to 10% brightness
- does: light.living brightness=102; light.floor brightness=51
  said:
  - Dim the living room lights
  - Dim the lights @living
- does: light.floor brightness=153
  said:
  - Make the floor lamp brighter
- does: light.living brightness=204; light.floor brightness=153
  said:
  - Brighten the living room
- does: light.living brightness=76; light.floor brightness=76
  said:
  - Set living room brightness to 30%
- does: light.floor brightness=255
  said:
  - Floor lamp to max
  - Floor lamp full brightness
  - Turn the floor lamp all the way up
  - Set the floor lamp to maximum brightness
  - Make the floor lamp as bright as possible
- does: light.kitchen brightness=76 on
  said:
  - Turn on the kitchen light at 30 percent
  - Turn on the kitchen light with 30% brightness
  - Turn on the kitchen light and set it to 30%
- does: light.floor brightness=128
  said:
  - Set the floor lamp to half brightness
  - Increase the floor lamp's brightness by 10%
- does: light.living rgb_color=[255, 0, 0]
  said:
  - Change the living room light to red
  - Turn the lights red @living
  - Set the living room light to the color red
  - Switch the living room ceiling light to a red color
- does: light.living rgb_color=[0, 0, 255]
  said:
  - Make the living room lights blue
- does: light.living rgb_color=[0, 128, 0]
  said:
  - Set the color of the living room ceiling light to green
  - Make it green in the living room
- does: light.living rgb_color=[255, 167, 87] color_temp_kelvin=2700
  said:
  - Set the living room lights to warm white
- does: light.living rgb_color=[255, 177, 110] color_temp_kelvin=3000
  said:
  - Set the living room ceiling light to 3000 kelvin
- does: light.living brightness=128 rgb_color=[255, 0, 0]
  said:
  - Set the living room ceiling light to red at 50%
- does: light.living rgb_color=[173, 216, 230]
  said:
  - Make the living room ceiling light light blue
- does: cover.garage current_position=100 open
  said:
  - Open the garage
  - Open the garage door
  - Open up the garage
  - Can you open the garage door for me please
  - Raise the garage door
- does: cover.left current_position=0 closed; cover.right current_position=0 closed
  said:
  - Close the blinds
  - Close the blinds @living
  - Close the living room blinds
  - Close the living room curtains
  - Close the shades in the living room
  - Close all the blinds
  - Put the blinds down
  - Blinds down
  - Close the left and right blinds
  - Close the living room window coverings
  - Close the living room blinds completely
  - Shut the blinds in the lounge
  - Roll down the living room shades
  - Close both living room blinds
- does: cover.left current_position=0 closed
  said:
  - Close the left blind in the living room
  - Close the living room left blind
  - Close the blind on the left
- does: cover.left current_position=50
  said:
  - Lower the left blind halfway
- does: cover.master current_position=50 open
  said:
  - Open the master bedroom curtains halfway
  - Open the curtain half way
  - Half open the curtain
  - Set the curtains in the master bedroom to halfway open
- does: cover.master current_position=100 open
  said:
  - Open the curtains @master
  - Open the curtains
  - Curtains open
  - Open the bedroom curtains
  - Open the curtains in my bedroom
  - Fully open the curtains
  - Open the curtains up all the way
- does: cover.left current_position=30; cover.right current_position=30
  said:
  - Set the blinds to 30%
- does: cover.master current_position=25 open
  said:
  - Open the curtain to 25 percent
- does: '[Stopped Left Blind and Right Blind.]'
  said:
  - Stop the blinds
- does: lock.back locked
  said:
  - Lock the back door
  - Lock all the doors
  - Lock all locks
  - Lock up
  - Lock the house
  - Lock the door
  - Secure the back door
  - Make sure the back door is locked
  - Lock the kitchen door
  - Lock the kitchen
  - Engage the back door lock
  - Lock the rear door
  - Lock the back door lock
  - Please lock up the back door
  - Can you lock all my doors
  - Lock every door
  - Close the back door lock
- does: lock.front unlocked
  said:
  - Unlock the front door
  - Unlock all the doors
  - Unlock the hall door
  - Unlock the lock on the front door
  - Unlock front door please
  - Open the front door lock
  - Unlock the door in the hall
- does: '[Which one: Back Door or Front Door Lock?]'
  said:
  - Unlock the door
- does: '[Yes, Front Door Lock is locked.]'
  said:
  - Is the front door locked?
- does: '[1 of 2: Front Door Lock.]'
  said:
  - Are all the doors locked?
- does: valve.garden current_position=100 open
  said:
  - Turn on the irrigation
  - Turn on the sprinklers
  - Turn on the backyard sprinklers
  - Water the backyard
  - Start watering the backyard
  - Open the back yard valve
  - Turn on the water in the backyard
  - Start the irrigation
  - Turn on the backyard water valve
  - Open the irrigation valve fully
  - Turn the irrigation valve on
  - Turn on the backyard valve
  - Water the garden
  - Start the sprinkler system
- does: '[Closing Irrigation Valve.]'
  said:
  - Turn off the water
- does: valve.garden current_position=50 open
  said:
  - Open the valve halfway
- does: valve.garden current_position=30 open
  said:
  - Set the irrigation valve position to 30
- does: valve.garden current_position=40 open
  said:
  - Open the backyard irrigation valve to 40%
- does: fan.master percentage=100 on
  said:
  - Turn on the fan @master
  - Turn on the master bedroom fan
  - Turn on the bedroom fan
  - Set the ceiling fan to high
  - Start the ceiling fan
  - Turn the bedroom ceiling fan on
  - Fan on @master
  - Start the ceiling fan at full speed
- does: '[Which one: Exhaust Fan or Ceiling Fan?]'
  said:
  - Turn off the fan
- does: fan.bath off
  said:
  - Turn off the bathroom fan
  - Turn off all fans
  - Stop the exhaust fan
  - Switch off the fan in the bathroom
  - Turn off the upstairs fans
- does: fan.master percentage=50 on
  said:
  - Set the ceiling fan to 50%
  - Run the ceiling fan at 50%
  - Set the ceiling fan to speed 2
  - Ceiling fan to medium speed
  - Change the fan speed in the master bedroom to 50%
- does: fan.master percentage=25 on
  said:
  - Set ceiling fan speed to low
  - Turn on the ceiling fan on low
  - Turn up the ceiling fan
  - Set the speed of the ceiling fan to 25%
  - Increase the ceiling fan speed
- does: fan.master oscillating=True
  said:
  - Make the ceiling fan oscillate
- does: fan.master percentage=75 on
  said:
  - Set the fan speed to 75% @master
- does: media_player.speaker paused
  said:
  - Pause
  - Pause the music
  - Pause the kitchen speaker
  - Pause the playback on Sonos
  - Sonos pause
  - Put the music on pause
  - Pause everything
  - Pause the song
  - Pause the Sonos speaker
  - Pause what's playing in the kitchen
- does: media_player.speaker idle
  said:
  - Stop the music
  - Stop the music in the kitchen
  - Stop playing music
  - Stop
  - Stop playback
  - Stop playing
- does: media_player.tv playing
  said:
  - Resume
  - Resume the TV
  - Play the TV
  - Unpause the living room TV
  - Continue playing on the TV
  - Play music in the living room
  - Resume playback
  - Resume the music
  - Resume the show
  - Resume my podcast
  - Start the music again
  - Press play on the TV
  - Resume playing on the living room TV
  - Keep playing the TV
  - Start playing the TV again
  - Unpause
- does: media_player.speaker media_track=4
  said:
  - Next song
  - Next track please
  - Skip this song
  - Skip
  - Play the next song on the Sonos
  - Skip forward
  - Skip to the next song in the kitchen
  - Change the song
  - Skip the current track
  - Skip this one
  - Next one
  - Play the next track in the kitchen
  - Go to the next song on Sonos
  - Skip track
- does: media_player.speaker media_track=2
  said:
  - Go back to the previous song
  - Previous track
  - Go back a song
  - Go to the previous track on the kitchen speaker
  - Play the last song again
  - Previous song please
  - Play the song before this one
  - Go back to the last track
  - Back one song
- does: media_player.speaker volume_level=0.6
  said:
  - Turn it up
  - Turn up the volume
  - Volume up
  - Turn the Sonos volume up
  - Make the music louder
  - Louder please
- does: media_player.speaker volume_level=0.4
  said:
  - Turn the music down
  - Volume 40
  - It's too loud
  - Quieter
- does: media_player.speaker volume_level=0.3
  said:
  - Set the volume to 30
  - Set the volume to 30% on the Sonos
  - Set the Sonos volume to 30%
  - Set the Sonos to 30% volume
  - Lower the volume by 20%
- does: media_player.speaker volume_level=1.0
  said:
  - Set the volume of the kitchen speaker to 100%
  - Max volume
  - Turn the volume all the way up
- does: media_player.speaker volume_level=0.2
  said:
  - Turn the Sonos down to 20%
  - Put the volume at 20
  - Sonos volume 20%
  - Lower the music to 20%
  - Turn down the music in the kitchen to 20%
- does: media_player.speaker volume_level=0.0 is_volume_muted=True
  said:
  - Mute
  - Mute the music
  - Turn off the sound
  - Mute the kitchen
  - Silence the speaker
- does: media_player.tv volume_level=0.0 is_volume_muted=True
  said:
  - Mute the TV
  - Mute the sound on the TV
- does: media_player.tv off
  said:
  - Turn off the TV
  - Switch off the television
- does: media_player.speaker off
  said:
  - Turn off the music
  - Turn off the kitchen speaker
  - Shut off the music
- does: '[Paused Samsung Frame.]'
  said:
  - Pause the movie
- does: vacuum.robot cleaning
  said:
  - Start the vacuum
  - Start vacuuming
  - Vacuum the living room
  - Clean the living room
  - Start cleaning
  - Run the robot vacuum
  - Tell Dusty to start cleaning
  - Start Dusty
  - Start vacuuming the living room
  - Turn on the vacuum
  - Vacuum the first floor
  - Start the robot vacuum cleaner
  - Get Dusty to vacuum
  - Vacuum the house
  - Begin cleaning
  - Can you vacuum please
  - Start Dusty in the living room
  - Start cleaning the living room with Dusty
- does: vacuum.robot returning
  said:
  - Send Dusty home
  - Send the vacuum back to its dock
  - Dock the vacuum
  - Return the vacuum to the charging station
  - Have the vacuum go charge
  - Vacuum, go home
  - Send the robot home
  - Send the vacuum back
  - Send the vacuum to its base
  - Return to base
  - Return Dusty to its home base
  - Tell the vacuum to go back to the dock
  - Vacuum return home
  - Return the vacuum
  - Send the vacuum to charge
  - Take the vacuum back to the charger
  - Make the vacuum return to its base station
- does: vacuum.robot idle
  said:
  - Stop the vacuum
- does: todo.shopping 2
  said:
  - Add milk to the shopping list
  - Put apples on the grocery list
  - Add milk and bread to the shopping list
  - On my shopping list add butter
  - Add to the shopping list butter
  - Please add eggs to my shopping list
  - Can you put toilet paper on the shopping list?
  - Add 2 liters of milk to the groceries
  - Shopping list add rice
- does: '[Which one: Chores or Shopping List?]'
  said:
  - Add milk to my list
  - Check off eggs
  - Mark eggs as bought
- does: todo.chores 1
  said:
  - Add take out the trash to my chores
  - Add "wash the car" to chores list
  - Add a task to clean the garage to chores
  - Add turn on the light to the chores list
  - Add milk to the list of chores
  - Add mow the lawn to my chore list
  - Put vacuum the living room on my chores list
- does: todo.shopping 0
  said:
  - Remove eggs from the shopping list
  - Complete eggs on the shopping list
  - Delete eggs from my shopping list
  - Cross eggs off the shopping list
- does: '[Shopping List has eggs.]'
  said:
  - What's on the shopping list?
- does: climate.living temperature=22.0
  said:
  - Set the thermostat to 22
  - Set the temperature to 22 degrees
  - Raise the temperature by two degrees
  - Set the temperature at 22
  - Heat the living room to 22 degrees
  - Make the living room 22 degrees
  - Thermostat 22 degrees
- does: climate.living temperature=21.0
  said:
  - Set the living room to 21 degrees
  - Make it warmer
  - Turn up the heat
  - Set the heating to 21
  - Set the target temperature to 21
  - Set the house to 21 degrees
  - Warm up the living room
- does: climate.living temperature=23.0
  said:
  - Turn the heat up to 23
  - Set the thermostat in the living room to 23 degrees celsius
- does: climate.living off
  said:
  - Turn off the heating
  - Turn the thermostat off
- does: climate.living cool
  said:
  - Turn on the AC
  - Set the thermostat to cool
  - Switch the thermostat to cooling mode
- does: climate.living temperature=21.5
  said:
  - Set the temperature in the living room to 21.5
- does: climate.living temperature=19.0
  said:
  - Lower the thermostat by 1 degree
  - Change the temp to 19
- does: climate.living temperature=21.1
  said:
  - Set the thermostat to 70 degrees fahrenheit
- does: '[That did not work. The temperature of climate.living must be from 7 to 35, not 70.]'
  said:
  - Set the thermostat to 70
- does: '[Temperature is 18.25°C.]'
  said:
  - What's the temperature in the master bedroom?
- does: '[Thermostat is 19.5°C.]'
  said:
  - How warm is it in the living room?
- does: '[Thermostat is 20°C.]'
  said:
  - What is the thermostat set to?
- does: humidifier.master on
  said:
  - Turn on the humidifier
- does: humidifier.master humidity=55
  said:
  - Set the humidity to 55%
- does: switch.coffee on
  said:
  - Turn on the coffee maker
  - Start the coffee machine
- does: '[No, Kitchen Light is off.]'
  said:
  - Is the kitchen light on?
- does: '[3 of 8: Nightstand Lamp, Floor Lamp and Ceiling Light.]'
  said:
  - Which lights are on?
- does: '[Yes, Kitchen Window is open.]'
  said:
  - Are any windows open?
- does: '[Front Door Lock Battery is 80%.]'
  said:
  - What's the front door lock battery level?
- does: '[That must be from 0% to 100%.]'
  said:
  - Set the floor lamp to 150%
- does: '[No, Garage Door Opener is closed.]'
  said:
  - Is the garage door open
- does: light.floor off; cover.left current_position=0 closed; cover.right current_position=0 closed
  said:
  - Turn off the floor lamp and close the blinds
- does: light.kitchen brightness=102 on; switch.coffee on
  said:
  - Turn on the kitchen light and the coffee maker
- does: light.counter on
  said:
  - Turn on the light over the counter
  - Turn on the kitchen counter lights
  - Turn on the LED strip in the kitchen
- does: '[Turned on Nightstand Lamp.]'
  said:
  - Turn on the bedside lamp
- does: light.kitchen brightness=102 on; light.counter on; light.master brightness=102 on
  said:
  - Turn on the lights in the kitchen and the master bedroom
- does: light.kitchen brightness=51 on; light.living brightness=51; light.floor brightness=51
  said:
  - Set the kitchen and living room lights to 20%
- does: light.kitchen brightness=128 on; light.living brightness=128; light.floor brightness=128; light.master brightness=128 on; light.bedside brightness=128
  said:
  - Set all the lights to 50%
- does: light.master brightness=26 on; light.bedside brightness=26
  said:
  - Set the lights upstairs to 10%
- does: light.living brightness=51; light.floor brightness=51
  said:
  - Lower the brightness in the living room to 20%
- does: light.floor brightness=178
  said:
  - Set the floor lamp at 70% brightness
  - I want the floor lamp at 70%
  - Floor lamp brightness 70
  - Floor lamp at 70 percent
- does: light.floor brightness=3
  said:
  - Set the floor lamp to the lowest brightness
- does: light.living rgb_color=[128, 0, 128]
  said:
  - Change the living room ceiling light's colour to purple
- does: light.kitchen brightness=255 on
  said:
  - Turn on the kitchen light to 100
- does: light.floor brightness=204
  said:
  - Turn the floor lamp brightness up to 80%
- does: light.living brightness=230; light.floor brightness=230
  said:
  - Increase brightness to 90% in the living room
- does: light.floor brightness=13
  said:
  - Turn the brightness of the floor lamp down to 5%
- does: cover.left current_position=20; cover.right current_position=20
  said:
  - Close the living room blinds to 20%
- does: cover.left current_position=50; cover.right current_position=50
  said:
  - Close the living room blinds by half
  - Set the living room blinds to half
- does: cover.master current_position=75 open
  said:
  - Open the master bedroom curtain 75% of the way
- does: cover.left current_position=40
  said:
  - Move the left blind to position 40
- does: cover.left current_position=10
  said:
  - Set the position of the left blind at 10%
- does: media_player.speaker volume_level=0.7
  said:
  - Turn the volume on the Sonos up to 70
- does: '[Set Sonos to 50%.]'
  said:
  - Set the kitchen speaker to half volume
  - Set the music to 50% volume
- does: media_player.speaker volume_level=0.25
  said:
  - Change the volume to 25 percent
- does: media_player.speaker volume_level=0.1
  said:
  - Set the kitchen volume at 10%
- does: '[Which one: Sonos or Samsung Frame?]'
  said:
  - Turn on the music
- does: climate.living temperature=18.0
  said:
  - Turn the thermostat down 2 degrees
- does: climate.living temperature=24.0
  said:
  - Set the AC to 24
- does: valve.garden current_position=25 open
  said:
  - Set the backyard irrigation to 25%
  - Open the irrigation valve 25 percent
- does: passed on
  said:
  - Turn off the downstairs lights
  - Can you get the kitchen light?
  - It's too bright in here @living
  - Turn off everything in the living room
  - Turn off the living room
  - Draw the curtains
  - Open the window
  - Open the front door
  - Play some jazz
  - Clean the kitchen
  - Start the vacuum in the kitchen
  - I need to buy milk
  - Add milk
  - Remind me to buy milk when I go out
  - Set the bedroom temperature to 22
  - I'm cold
  - Make coffee
  - Don't turn on the kitchen light
  - Turn on the kitchen light in 10 minutes
  - Turn on the kitchen light at 7
  - Turn on the kitchen light tomorrow
  - Turn on the kitchen light for 5 minutes
  - Kitchen light on?
  - Why is the floor lamp on
  - Who turned off the floor lamp
  - How do I turn on the kitchen light
  - If I leave turn off the floor lamp
  - Turn on the office light
  - Turn on the bedroom 3 light
  - Turn on the bathroom light
  - Turn on the oven
  - Turn on the kitchen light, no wait
  - Should I turn off the floor lamp?
  - Turn off the floor lamp at 50
  - Set a timer to 5
  - Turn on the kitchen fan
  - Turn it off
  - Turn on the kitchen light and tell me a joke
  - Max out the brightness on the floor lamp
  - Let the sun into the master bedroom
  - Turn on the back door lock
  - Hold the music
  - Go back
  - Start a cleaning
  - I bought eggs
  - Remember to add rice to the shopping list
- does: light.kitchen brightness=102 on; light.floor off
  said:
  - Turn the kitchen light on and the floor lamp off
  - Turn on the kitchen light and the floor lamp off
  - Turn off the floor lamp and the kitchen light on
- does: passed on
  said:
  - Lights off in the living room and on in the kitchen
  - Turn off the floor lamp and on the kitchen light
  - Turn off all the lights but the floor lamp on
- does: light.floor brightness=191
  said:
  - Set the floor lamp to three quarters
  - Take the floor lamp up to 75%
  - Put the floor lamp on 75%
- does: light.floor brightness=26
  said:
  - Drop the floor lamp to 10 percent
- does: fan.bath off
  said:
  - Switch off the extractor fan
- does: media_player.speaker paused
  said:
  - Pause whatever is playing
