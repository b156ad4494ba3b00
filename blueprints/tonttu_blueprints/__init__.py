"""The blueprints that ship with Tonttu, in one folder for each domain."""
