models:
