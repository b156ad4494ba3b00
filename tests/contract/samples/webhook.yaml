webhook:
