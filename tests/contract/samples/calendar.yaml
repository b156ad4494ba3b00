calendar:
