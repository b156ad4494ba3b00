"""What every feature stands on. It imports no other layer."""
