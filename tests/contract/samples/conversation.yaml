conversation:
