"""What every MQTT entity shares, whether it was discovered or written by hand."""
