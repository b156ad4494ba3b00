"""What holds one value, or none, and can be told to change it."""

import aioesphomeapi as api

from tonttu.domains.button import Button
from tonttu.domains.number import Number
from tonttu.domains.select import Select
from tonttu.domains.switch import Switch
from tonttu.domains.text import Text
from tonttu.domains.update import Update, UpdateFeature

from .remote import Remote, reading, word


class RemoteSwitch(Remote, Switch):
    REPORT = api.SwitchState

    def take(self, report: api.SwitchState) -> None:
        self.is_on = None if report.missing_state else report.state

    def turn_on(self) -> None:
        self.send(state=True)

    def turn_off(self) -> None:
        self.send(state=False)


class RemoteButton(Remote, Button):
    ALWAYS_REPORTS = False

    def press(self) -> None:
        self.send()


class RemoteNumber(Remote, Number):
    REPORT = api.NumberState

    def describe(self, info: api.NumberInfo) -> None:
        self.min, self.max = reading(info.min_value) or 0.0, reading(info.max_value) or 0.0
        self.step = reading(info.step) or 1.0
        self.mode = word(info.mode) or "auto"
        self.unit = info.unit_of_measurement or None

    def take(self, report: api.NumberState) -> None:
        self.value = None if report.missing_state else reading(report.state)

    def set_value(self, value: float) -> None:
        self.send(state=value)


class RemoteSelect(Remote, Select):
    REPORT = api.SelectState

    def describe(self, info: api.SelectInfo) -> None:
        self.options = info.options

    def take(self, report: api.SelectState) -> None:
        self.option = None if report.missing_state else report.state

    def select_option(self, option: str) -> None:
        self.send(state=option)


class RemoteText(Remote, Text):
    REPORT = api.TextState

    def describe(self, info: api.TextInfo) -> None:
        self.min, self.max = info.min_length, info.max_length
        self.pattern = info.pattern or None
        self.mode = word(info.mode) or "text"

    def take(self, report: api.TextState) -> None:
        self.value = None if report.missing_state else report.state

    def set_value(self, value: str) -> None:
        self.send(state=value)


class RemoteUpdate(Remote, Update):
    REPORT = api.UpdateState
    features = UpdateFeature.INSTALL | UpdateFeature.PROGRESS

    def take(self, report: api.UpdateState) -> None:
        self.installed_version = report.current_version or None
        self.latest_version = None if report.missing_state else report.latest_version or None
        self.title = report.title or None
        self.release_summary = report.release_summary[:255] or None
        is_page = report.release_url.startswith(("http://", "https://"))
        self.release_url = report.release_url if is_page else None
        self.in_progress = report.in_progress
        self.update_percentage = reading(report.progress) if report.has_progress else None

    def install(self) -> None:
        self.send(command=api.UpdateCommand.INSTALL)

    def update(self) -> None:
        self.send(command=api.UpdateCommand.CHECK)
