# Passwords and keys. Elsewhere, write `!secret llm_key` for the value.
# llm_key: your-key
