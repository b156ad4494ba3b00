"""The types through which integrations reach each other, one module for each topic."""
