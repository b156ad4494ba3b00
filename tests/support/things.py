"""Small entities and integrations for testing the hub itself."""

import textwrap

from tonttu.domains.switch import Switch


class Plug(Switch):
    is_on = False

    def __init__(self, name=None, **fields):
        self.name = name
        vars(self).update(fields)

    def turn_on(self):
        self.is_on = True
        self.write()

    def turn_off(self):
        self.is_on = False
        self.write()


def local_integration(domain, code, manifest=""):
    """The files of an integration that lives in the configuration folder."""
    head = "import asyncio\nfrom tonttu.integration import *\n"
    return {
        f"integrations/{domain}/manifest.yaml": f"name: {domain}\ndescription: Test.\n{manifest}",
        f"integrations/{domain}/__init__.py": head + textwrap.dedent(code),
    }
