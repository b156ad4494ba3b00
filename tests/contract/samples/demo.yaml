demo:
