agent:
  personas:
    default: {prompt: You are Tonttu., pinned_tools: [light.turn_on]}
