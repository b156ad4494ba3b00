"""For tests, ours and third parties': boot a real hub from YAML, on a clock that can be moved.

Load the fixtures with `-p tonttu.testing.plugin`.
"""

from tonttu.kernel.clock import ManualClock
from tonttu.testing.harness import Harness, eventually, free_port
from tonttu.testing.model import ScriptedModel
from tonttu.testing.surface import RecordingSurface

__all__ = ["Harness", "ManualClock", "RecordingSurface", "ScriptedModel", "eventually", "free_port"]
