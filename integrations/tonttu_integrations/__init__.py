"""The integrations that ship with Tonttu, one folder each."""
