whisper: {model: openai/whisper-tiny}
