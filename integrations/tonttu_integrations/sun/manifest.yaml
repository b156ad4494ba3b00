name: Sun
description: Where the sun stands, and when it next rises and sets.
always: true
status: false
