"""Tests that run code in the sandbox ask for `bubblewrap`, and are skipped where it cannot work.

The trial shares no code with the sandbox, so a fault of ours fails a test and does not skip it.
"""

import os
import shutil
import subprocess

import pytest

NOBODY = 65534


@pytest.fixture(scope="session")
def bubblewrap():
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap, which scripts/test installs")
    outer = "bwrap --unshare-pid --dev-bind / /"
    if os.geteuid() == 0:  # a container may allow namespaces to root alone, or to all but root
        outer += f" unshare --mount-proc setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"
    else:
        outer += " --proc /proc"
    inner = "bwrap --unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc true"
    trial = subprocess.run(f"{outer} {inner}".split(), cwd="/", capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"bubblewrap cannot make its namespaces here: {trial.stderr.strip()}")
