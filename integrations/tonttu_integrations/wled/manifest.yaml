name: WLED
description: LED strips that run WLED.
instances: keyed
zeroconf: [_wled._tcp.local.]
