name: Demo home
description: A few pretend devices, to try Tonttu without any hardware.
status: false
