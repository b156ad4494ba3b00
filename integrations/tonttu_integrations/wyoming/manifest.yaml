name: Wyoming
description: Voice satellites, and speech servers on other machines.
instances: keyed
provides: [Surface, SpeechToText, TextToSpeech]
zeroconf: [_wyoming._tcp.local.]
