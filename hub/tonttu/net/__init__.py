"""Fetching things over HTTP, and keeping that out of the home network."""
