"""The `template` trigger, on which `wait_template` rests too."""

from typing import Any

import voluptuous as vol

from tonttu.automation.expressions import period
from tonttu.automation.syntax import Config, kind
from tonttu.automation.templates import TemplateError, Tracker, as_boolean, template
from tonttu.automation.triggers.entities import facts_of, fire_or_hold
from tonttu.automation.triggers.lookout import Lookout
from tonttu.kernel.states import Change

_HOLD = "template"


def watch_template(config: Config, lookout: Lookout, armed: bool = False) -> None:
    """It fires on turning true, so it must have been false first, unless it begins `armed`."""
    armed = armed or lookout.was_armed

    def rendered(result: Any, change: Change | None) -> None:
        nonlocal armed
        if isinstance(result, TemplateError):
            lookout.scope.log.warning("The trigger %s failed: %s", lookout.source, result)
        elif not as_boolean(result):
            lookout.release(_HOLD)
            armed = True
        elif armed:
            armed = False
            if change:
                facts = facts_of(change, description=f"{change.entity_id} via template")
            else:
                facts = dict.fromkeys(("entity_id", "from_state", "to_state", "for"))
                facts["description"] = "time change or manual update via template"
            fire_or_hold(config, lookout, _HOLD, facts, tracker.reads.entities)
        lookout.note_template(armed, tracker.reads.entities)

    tracker = Tracker(lookout.scope, config["value_template"], lookout.variables, rendered)
    if lookout.away:  # a template sees the blanks, and would take them for news
        lookout.watch([], lambda _: None)
        lookout.on_all_back = tracker.refresh
    else:
        tracker.refresh()


KINDS = {
    "template": kind(watch_template, {vol.Required("value_template"): template, "for": period})
}
