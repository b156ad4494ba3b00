"""From announcements to finds: what each integration makes of them, and which are not new."""

import logging
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tonttu.config.configuration import read_sections
from tonttu.config.sections import fingerprint, keyed_items
from tonttu.kernel.loader import Integration, Loader
from tonttu.ports.discovery import Announcement, Suggestion

MAX_TITLE_LENGTH = 100

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Find:
    integration: Integration
    announcement: Announcement
    suggestion: Suggestion

    @property
    def id(self) -> str:
        """It changes with the settings, so nobody can swap the address after it was shown."""
        return fingerprint([self.device, dict(self.suggestion.settings)])

    @property
    def device(self) -> str:
        """The same wherever it moves."""
        return fingerprint([self.integration.domain, self.suggestion.id])

    @property
    def title(self) -> str:
        """Without the control characters that would work on a terminal or a log."""
        text = self.suggestion.title[:MAX_TITLE_LENGTH]
        return "".join(one if one.isprintable() else " " for one in text).strip()

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "integration": self.integration.domain,
            "title": self.title,
            "host": self.announcement.host,
            "needs": [
                {"key": need.key, "label": need.label, "secret": need.secret}
                for need in self.suggestion.needs
            ],
        }


class Finder:
    """It blocks: it reads files, and imports the integrations whose types are found."""

    def __init__(self, config_dir: Path, loader: Loader) -> None:
        self._config_dir = config_dir
        self._integrations = [one for one in loader if one.manifest.zeroconf]
        self._instances: dict[str, dict[str, Any]] = {}
        self.types = sorted({kind for one in self._integrations for kind in one.manifest.zeroconf})
        self.read_configuration()

    def read_configuration(self) -> None:
        sections = read_sections(self._config_dir)
        self._instances = {
            one.domain: {
                str(item.id): item.node if isinstance(item.node, dict) else {}
                for item in keyed_items(sections.get(one.domain, []), lambda _: None)
            }
            for one in self._integrations
        }

    def keys_of(self, domain: str) -> Container[str]:
        return self._instances[domain]

    def is_followed(self, service: str) -> bool:
        instances = (one for section in self._instances.values() for one in section.values())
        return any(_same(one.get("service"), service) for one in instances)

    def is_configured(self, find: Find) -> bool:
        heard = find.announcement
        port = find.suggestion.settings.get("port", heard.port)
        return any(
            _same(one.get("service"), heard.name)
            or (
                any(_same(one.get("host"), host) for host in (heard.host, heard.hostname))
                and _same(one.get("port", port), port)
            )
            for one in self._instances[find.integration.domain].values()
        )

    def finds(self, announcements: Iterable[Announcement]) -> list[Find]:
        finds = {find.id: find for one in announcements for find in self._ask(one)}
        return sorted(finds.values(), key=lambda one: (one.integration.domain, one.title))

    def _ask(self, announcement: Announcement) -> Iterator[Find]:
        for integration in self._integrations:
            if announcement.type in integration.manifest.zeroconf:
                try:
                    suggestion = integration.module.discover(announcement)
                except Exception as error:  # a stranger's odd record must not stop the rest
                    _LOG.debug("%s cannot use %r: %r", integration.domain, announcement.name, error)
                else:
                    if suggestion is not None:
                        yield Find(integration, announcement, suggestion)


def _same(first: object, second: object) -> bool:
    return str(first).lower().removesuffix(".") == str(second).lower().removesuffix(".")
