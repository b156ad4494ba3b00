name: Voice
description: Hears a recording as a satellite would, for 'tonttu say --wav'.
always: true
status: false
steady: true
