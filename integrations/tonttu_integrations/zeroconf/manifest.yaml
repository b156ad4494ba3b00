name: Zeroconf
description: Finds devices on the local network, follows those that move, and announces Tonttu.
provides: [Discovery]
