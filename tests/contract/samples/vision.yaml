vision:
