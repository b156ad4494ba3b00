"""What several test folders share: real peers, and the far ends of wires."""
