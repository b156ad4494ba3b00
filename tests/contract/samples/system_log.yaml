system_log:
