name: Pictures
description: Serves the stills of cameras and images, and saves them to files.
always: true
status: false
steady: true
