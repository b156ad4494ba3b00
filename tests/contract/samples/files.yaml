sandbox:
files:
