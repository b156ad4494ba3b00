document:
