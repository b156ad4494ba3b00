"""Template entities. A section follows the states that its templates read, or else its triggers."""

from functools import partial

from tonttu.automation.mentions import Mentions
from tonttu.integration import BadSetting, Scope
from tonttu_integrations.template import legacy, settings
from tonttu_integrations.template.following import Follower
from tonttu_integrations.template.settings import Section
from tonttu_integrations.template.triggered import Triggered

SCHEMA = settings.section
PLATFORMS = {domain: partial(settings.platform, domain) for domain in legacy.CONTAINERS}
expand = settings.expand


async def setup(scope: Scope, section: Section) -> None:
    scope.provide(Mentions, Mentions.of(section.node))
    triggered = Triggered(scope, section) if section.triggers else None
    for kind, config in section.entities:
        entity = kind(scope, config)
        if section.unique_id and entity.unique_id:
            entity.unique_id = f"{section.unique_id}-{entity.unique_id}"
        if triggered:
            triggered.adopt(entity)
        else:
            Follower(entity, section.variables)
        try:
            scope.add_entity(entity)
        except BadSetting as error:  # the others in its section stay
            scope.notice(f"{entity.domain}:{entity.unique_id}", error.message, error.cure)
    if triggered and section.triggers:
        triggered.attach(section.triggers)


async def setup_platform(scope: Scope, _: str, section: Section) -> None:
    await setup(scope, section)
