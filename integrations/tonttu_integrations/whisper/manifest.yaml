name: Whisper
description: Speech into text, on this machine.
provides: [SpeechToText]
steady: true
