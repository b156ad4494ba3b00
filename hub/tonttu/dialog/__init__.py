"""From words to an answer: the router, conversations, and the commands that need no model."""
