"""The web server. Its work is in `tonttu.api`, which the command line shares."""

from tonttu.api.address import SCHEMA
from tonttu.api.server import serve as setup

__all__ = ["SCHEMA", "setup"]
