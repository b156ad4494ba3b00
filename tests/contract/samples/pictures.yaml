pictures:
