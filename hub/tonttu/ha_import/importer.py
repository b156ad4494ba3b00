"""One import, from start to end. Run again, it adds only what is new."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tonttu.config.configuration import read_configuration, read_sections
from tonttu.config.nodes import Broken, walk
from tonttu.config.sections import Item
from tonttu.ha_import import broker
from tonttu.ha_import.choosing import Chooser
from tonttu.ha_import.made_in_ui import CONVERTERS, made_in_ui
from tonttu.ha_import.records import Records
from tonttu.ha_import.references import References, dotted_names
from tonttu.ha_import.remembered import copy_remembered
from tonttu.ha_import.report import Report
from tonttu.ha_import.source import Source, rebuilt
from tonttu.ha_import.writing import copy_files, write_pieces
from tonttu.kernel.core import Kernel
from tonttu.kernel.errors import BadSetting
from tonttu.kernel.loader import Loader
from tonttu.kernel.store import Stores

_OWN_BROKER = "Tonttu's own broker is in use. To change over, set 'broker' and import again."


def import_folder(source: Source, folder: Path, stores: Stores) -> Report:
    """It blocks. The caller saves `stores` only if this returns."""
    loader, report = Loader(folder), Report(source.folder)
    before = read_configuration(folder, loader)
    if faults := [str(one) for one in before.problems if not one.warning]:
        raise BadSetting("\n".join(faults), "\nMend that first. Nothing was imported.")
    registry = Kernel(before.home, stores=stores).registry
    for area in before.areas:
        area.apply(registry)
    ours = read_sections(folder)
    chooser = Chooser(source, ours, loader, report)
    try:
        with_mqtt = broker.can_join(source, ours, registry)
        _report_unreadable(source, report)
        records = Records(source, registry, stores.open("ha_import"), report, with_mqtt)
        records.copy_places()
        records.copy_devices()
        references = References(source, records)
        for section, part in _parts(source):
            node = rebuilt(part.node, part.origin, references.translated)
            if section == "mqtt" and not with_mqtt:
                report.leave(part.origin, section, _OWN_BROKER)
            else:
                chooser.consider(section, replace(part, node=node))
        in_use = dotted_names([part.node for parts in ours.values() for part in parts])
        records.copy_entities(chooser.arrived, in_use)
        chooser.consider("tonttu", _shown_classes(source, records))
        copy_remembered(source, records.taken_over, stores)
        references.report_needs(chooser.new, _report_rest(source, loader, report), report)
    except (LookupError, TypeError, AttributeError) as error:
        raise BadSetting(
            f"The .storage folder is not in a form that Tonttu knows ({error!r}).",
            "Let an up-to-date Home Assistant run on it once. Nothing was imported.",
        ) from error
    copy_files(source.folder, folder, report)
    write_pieces(chooser.new, folder, report)
    after = read_configuration(folder, loader).problems
    report.notes += [str(one) for one in after if one not in before.problems]
    if any(piece.path == ("broker",) for piece in chooser.new):
        report.notes += broker.cautions(source)
    if any(piece.section == "automation" for piece in chooser.new):
        report.notes.append("While both hubs run, each automation runs twice. Turn one copy off.")
    return report


def _parts(source: Source) -> Iterator[tuple[str, Item]]:
    yield from ((key, part) for key, parts in source.sections.items() for part in parts)
    yield from made_in_ui(source)


def _report_unreadable(source: Source, report: Report) -> None:
    """Whole files and sections. A fault inside an item is told with that item."""
    inside = {
        node.problem
        for key, parts in source.sections.items()
        for part in parts
        for node in walk(part.node)
        if isinstance(node, Broken) and node is not part.node and key != "tonttu"
    }
    for problem in source.take_problems():
        if problem not in inside:
            report.leave(problem.origin, "", problem.message)


def _shown_classes(source: Source, records: Records) -> Item:
    """'Show as: garage' decides who may open it, so it must come along."""
    shown = {
        entity_id: {"device_class": one["device_class"]}
        for entity_id, one in records.taken_over.items()
        if one.get("device_class")
    }
    origin = source.origin("core.entity_registry")
    return Item(rebuilt({"customize": shown}, origin), origin)


def _report_rest(source: Source, loader: Loader, report: Report) -> set[str]:
    """Returns the integrations that stay with Home Assistant."""
    counts = Counter(one["platform"] for one in source.entities if not one.get("disabled_by"))
    from_ui = {one["domain"] for one in source.entries if one["source"] != "system"}
    left = {name for name in {*counts, *from_ui} if loader.get(name) is None}
    for name in sorted(from_ui - CONVERTERS.keys()):
        ours = loader.get(name)
        if ours is None:
            why = "Tonttu has no such integration."
            why += f" ha_bridge can mirror its entities ({counts[name]})." if counts[name] else ""
        elif ours.manifest.always or name in source.sections:
            continue
        elif ours.manifest.zeroconf:
            why = "Add its devices with 'tonttu discover', or mirror them with ha_bridge."
            left.add(name)
        else:
            why = f"Set it up under '{name}:'. Its data stays behind."
        report.leave(source.origin("core.config_entries"), name, why)
    for manifest in sorted(source.folder.glob("custom_components/*/manifest.json")):
        report.left.append(f"custom_components/{manifest.parent.name}: It is written for HA.")
    return left
