"""Triggers and conditions that are named for their purpose, such as `door.opened`."""
