analyser:
