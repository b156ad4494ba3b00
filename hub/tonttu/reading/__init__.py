"""Pages and documents as text, a portion at a time."""
