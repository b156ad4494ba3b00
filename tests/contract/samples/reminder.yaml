reminder:
