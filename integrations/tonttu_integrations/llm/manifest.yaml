name: Chat model
description: Any server that speaks OpenAI's chat API.
instances: keyed
steady: true
provides: [ChatModel]
