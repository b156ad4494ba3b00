"""The broker that runs, as a child process, where no other is named.

It is not amqtt, for that one neither enforces a keep-alive nor holds a last will or a retained
message to a login's topics. An unplugged device would stay online, and a login would limit little.
"""
