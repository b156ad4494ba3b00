owntracks:
  users: {mia: correct-horse-battery}
