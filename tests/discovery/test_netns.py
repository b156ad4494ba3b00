from pathlib import Path

import pytest


@pytest.mark.netns
def test_a_marked_test_has_no_route_out():
    assert Path("/proc/net/route").read_text().splitlines()[1:] == []
