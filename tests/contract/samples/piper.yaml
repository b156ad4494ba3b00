piper: {voice: en_US-ljspeech-medium}
