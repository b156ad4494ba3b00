name: Zones
description: Named places, and who is in them.
always: true
status: false
