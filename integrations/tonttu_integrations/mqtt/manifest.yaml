name: MQTT
description: Devices that speak MQTT, through your own broker or the embedded one.
provides: [Broker, DeviceTriggers]
