name: OwnTracks
description: Where phones are, by the OwnTracks app over MQTT or HTTP.
steady: true
