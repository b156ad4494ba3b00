tag:
