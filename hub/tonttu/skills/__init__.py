"""Skills in the Agent Skills format: reading, fetching and installing them."""
