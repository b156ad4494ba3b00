name: ESPHome
description: ESPHome devices, over their native API.
instances: keyed
zeroconf: [_esphomelib._tcp.local.]
