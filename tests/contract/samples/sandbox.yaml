sandbox: {level: strict}
