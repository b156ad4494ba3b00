whisper: {model: openai/whisper-base}
