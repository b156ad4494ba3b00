"""Scoring how well sentences are understood, in simulated homes."""
