delegation:
  specialists:
    researcher: {description: Looks things up., persona: default}
