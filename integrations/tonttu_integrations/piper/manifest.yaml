name: Piper
description: Text into speech, on this machine.
provides: [TextToSpeech]
