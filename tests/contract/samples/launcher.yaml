launcher:
  nap: sleep 60
