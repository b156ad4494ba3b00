name: Shopping list
description: A to-do list for shopping, with its own actions.
status: false
steady: true
