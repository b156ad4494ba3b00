shell_command:
  greet: echo hello
