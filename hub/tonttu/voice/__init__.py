"""From a microphone to a spoken answer, and the speech engines on the way. See `docs/voice.md`."""
