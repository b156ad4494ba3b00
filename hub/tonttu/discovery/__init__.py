"""What is announced on the network, for the `zeroconf` integration and for `tonttu discover`."""
