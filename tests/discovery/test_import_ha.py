"""The files under `.storage` have the form that Home Assistant 2026.12 gives them, cut short."""

import json
import subprocess
import sys
import textwrap
from dataclasses import replace

import pytest

from support.things import Plug
from tonttu.cli.import_ha import import_ha
from tonttu.config.configuration import read_configuration
from tonttu.integration import BadSetting, Role
from tonttu.kernel.errors import NeedsApproval


class HaFolder:
    def __init__(self, path, capsys):
        self.path = path
        self._capsys = capsys
        self.write("configuration.yaml", "default_config:\n")

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(textwrap.dedent(text).lstrip("\n").encode())

    def store(self, name, data=None, **lists):
        self.write(f".storage/{name}", json.dumps({"version": 1, "data": data or lists}))

    def entities(self, *entities):
        self.store("core.entity_registry", entities=entities)

    def entries(self, *entries):
        self.store("core.config_entries", entries=entries)

    def states(self, **states):
        """`light__desk="on"`, or with a pair its attributes too."""
        pairs = {key: one if type(one) is tuple else (one, {}) for key, one in states.items()}
        saved = [
            {"state": {"entity_id": key.replace("__", "."), "state": state, "attributes": more}}
            for key, (state, more) in pairs.items()
        ]
        self.store("core.restore_state", saved)

    async def import_into(self, hub):
        """Returns the report. The folder must be as it was, and the hub without a problem."""
        before = contents(self.path)
        await hub.stop()
        import_ha(self.path, hub.config_dir)
        await hub.start()
        assert (contents(self.path), hub.problems) == (before, [])
        return self._capsys.readouterr().out


def contents(folder, pattern="*"):
    return {one: one.is_file() and one.read_bytes() for one in folder.rglob(pattern)}


def entity(entity_id, platform, unique_id, **more):
    own = {"entity_id": entity_id, "platform": platform, "unique_id": unique_id}
    return {"id": f"id-{unique_id}", "aliases_v2": [None], "device_id": None, **own, **more}


def entry(domain, data=None, title="", **options):
    own = {"entry_id": f"entry-{domain}", "domain": domain, "title": title, "source": "user"}
    return {**own, "data": data or {}, "options": options, "disabled_by": None}


@pytest.fixture
def ha(tmp_path, capsys):
    return HaFolder(tmp_path / "ha", capsys)


@pytest.fixture
async def hub(start_hub):
    return await start_hub("automation: !include automations.yaml", {"automations.yaml": "# Mine"})


async def test_rules_run_under_the_ids_names_and_areas_that_they_had(ha, hub):
    ha.write(
        "configuration.yaml",
        "\ufeffhomeassistant:\r\n  name: 我的家\r\n  packages: !include_dir_named packages\r\n"
        "automation: !include automations.yaml\r\ninput_boolean: {lamp: }\r\n",
    )
    ha.write(
        "automations.yaml",
        """
        - id: '17'
          alias: 按钮
          use_blueprint: {path: me/on_event.yaml, input: {then: [action: script.evening]}}
        """,
    )
    ha.write(
        "blueprints/automation/me/on_event.yaml",
        """
        blueprint: {name: On event, domain: automation, input: {then: }}
        triggers: {trigger: event, event_type: press}
        actions: !input then
        """,
    )
    ha.write(
        "packages/evening.yaml",
        """
        script:
          evening: {sequence: [scene: scene.book]}
        scene:
          - {id: '5', name: Reading, entities: {input_boolean.desk: on}}
        input_datetime:
          bed: {has_time: true, initial: 22:30:00}
        """,
    )
    ha.store("core.floor_registry", floors=[{"floor_id": "up", "name": "Upstairs", "level": 1}])
    ha.store("core.label_registry", labels=[{"label_id": "night", "name": "Night"}])
    ha.store("core.area_registry", areas=[{"id": "den", "name": "书房", "floor_id": "up"}])
    desk = {"name": "台灯", "area_id": "den", "labels": ["night"], "aliases_v2": [None, "reader"]}
    ha.entities(
        entity("input_boolean.desk", "input_boolean", "lamp", **desk),
        entity("scene.book", "homeassistant", "5"),
        entity("automation.button", "automation", "17"),
    )
    report = await ha.import_into(hub)
    await hub.fire("press")
    lamp, registry = hub.get("input_boolean.desk"), hub.kernel.registry
    assert (lamp.state, lamp.attributes["friendly_name"]) == ("on", "台灯")
    record, area = registry.entity(lamp.entity_id), registry.area_of(lamp.entity_id)
    assert (record.labels, record.aliases) == (("night",), ("reader",))
    assert (area.id, area.name, registry.floors.get(area.floor_id).level) == ("den", "书房", 1)
    assert (hub.state("automation.button"), hub.kernel.home.name) == ("on", "我的家")
    assert hub.state("input_datetime.bed") == "22:30:00"
    assert (hub.config_dir / "automations.yaml").read_text().startswith("# Mine\n- id: '17'\n")
    assert "Not copied" not in report
    assert "each automation runs twice" in report


async def test_what_was_made_in_its_ui_comes_with_its_value(ha, hub):
    ha.store("core.config", location_name="Mökki", latitude=61.5, time_zone="Europe/Helsinki")
    made = {
        "counter": ({"initial": 0, "minimum": None, "step": 2}, "4"),
        "input_boolean": ({}, "on"),
        "input_button": ({}, "2026-12-01T10:00:00+00:00"),
        "input_datetime": ({"has_date": False, "has_time": True}, "06:30:00"),
        "input_number": ({"min": 0.0, "max": 30.0, "step": 0.5}, "21.5"),
        "input_select": ({"options": ["on", "007", "假期"]}, "007"),
        "input_text": ({"max": 100}, "{{ 你好 }}: #1"),
        "timer": ({"duration": "0:05:00"}, "idle"),
        "zone": ({"latitude": 1.0, "longitude": 2.0, "passive": False}, "0"),
    }
    for domain, (settings, _) in made.items():
        ha.store(domain, items=[{"id": "first", "name": "Second", **settings}])
    ha.states(**{f"{domain}__third": state for domain, (_, state) in made.items()})
    ha.entities(
        *(entity(f"{domain}.third", domain, "first", id=f"id-{domain}") for domain in made),
        entity("sensor.average", "group", "entry-group"),
    )
    members = ["input_number.third"]
    group = entry("group", title="Mean", group_type="sensor", entities=members, type="mean")
    ha.entries(group, entry("shopping_list"))
    ha.write(".shopping_list.json", '[{"name": "牛奶", "id": "1", "complete": false}]')
    await ha.import_into(hub)
    assert {one: hub.state(f"{one}.third") for one in made} == {k: v[1] for k, v in made.items()}
    assert (hub.state("sensor.average"), hub.state("todo.shopping_list")) == ("21.5", "1")
    assert (hub.kernel.home.name, hub.kernel.home.time_zone.key) == ("Mökki", "Europe/Helsinki")


async def test_a_rule_that_was_off_stays_off_and_a_second_import_undoes_no_edit(ha, hub):
    rule = "trigger: {platform: event, event_type: go}, action: []"
    rules = f"automation:\n- {{id: a, alias: A, {rule}}}\n- {{id: b, alias: B, {rule}}}\n"
    rules += f"- {{alias: No id, {rule}}}\n"
    ha.write("configuration.yaml", rules)
    ha.entities(*(entity(f"automation.{one}", "automation", one, name="Theirs") for one in "ab"))
    last = "2026-12-01T10:00:00+00:00"
    ha.states(
        automation__a=("off", {"id": "a"}),
        automation__b=("on", {"id": "b", "last_triggered": last}),
        automation__no_id=("off", {"friendly_name": "No id"}),
    )
    await ha.import_into(hub)
    assert [hub.state(f"automation.{one}") for one in ("a", "b", "no_id")] == ["off", "on", "off"]
    assert hub.get("automation.b").attributes["last_triggered"].isoformat() == last

    registry = hub.kernel.registry
    registry.entities.put(replace(registry.entity("automation.b"), name=None))
    ours = hub.config_dir / "automations.yaml"
    ours.write_text(ours.read_text().replace("alias: A", "alias: Edited"))
    ha.states(automation__b=("off", {"id": "b"}))
    before = ours.read_text()
    report = await ha.import_into(hub)
    assert report.startswith("There was nothing new to copy.\n\nYours was kept:\n  automation 'A'")
    assert ours.read_text() == before
    assert hub.state("automation.b") == "on"
    assert hub.get("automation.b").attributes["friendly_name"] == "B"

    ha.write("configuration.yaml", rules + f"- {{id: c, alias: C, {rule}}}\n")
    assert "1 under automation:" in await ha.import_into(hub)
    assert hub.state("automation.c") == "on"


async def test_the_rest_is_reported_and_what_the_copies_need_can_be_bridged(ha, hub):
    ha.write(
        "configuration.yaml",
        """
        http: {server_port: 8123}
        recorder: {db_url: 'mysql://db/ha', purge_keep_days: 5}
        knx:
        sensor: [{platform: moon}]
        script: !include scripts.yaml
        counter: {good: , bad: {stepp: 2}}
        automation:
          - alias: Alarm
            triggers: {trigger: state, entity_id: id-door}
            conditions: "{{ is_state('sun.sun', 'x') or states.sensor.hue_lux.state == '5' }}"
            actions:
              - {action: light.turn_on, target: {device_id: bulb}}
              - {action: notify.mobile_app_pixel, data: {message: hi}}
        demo:
        """,
    )
    ha.write("scripts.yaml", "one:\n\tsequence: []\n")
    ha.write("custom_components/hacs/manifest.json", "{}")
    ha.entries(entry("hue"), entry("mobile_app"), entry("wled"))
    ha.entities(
        entity("binary_sensor.door", "hue", "door"),
        entity("sensor.hue_lux", "hue", "lux"),
        entity("light.bulb", "hue", "bulb", device_id="bulb"),
        entity("sensor.bulb_signal", "hue", "rssi", device_id="bulb", entity_category="diagnostic"),
    )
    report = await ha.import_into(hub)
    for line in (
        "configuration.yaml:1: http: Each hub needs its own.",
        "configuration.yaml:3: knx: Tonttu has no such integration.",
        "configuration.yaml:4: sensor 'moon': There is no integration 'moon'.",
        "configuration.yaml:6: counter.bad: ",
        "configuration.yaml:14: demo: Each hub needs its own.",
        "scripts.yaml:2: ",
        "hue: Tonttu has no such integration. ha_bridge can mirror its entities (4).",
        "wled: Add its devices with 'tonttu discover'",
        "custom_components/hacs",
    ):
        assert line in report
    assert report.split("token: TOKEN")[1].replace("- ", "").split() == [
        *("entities:", "binary_sensor.door", "light.bulb", "sensor.hue_lux"),
        *("actions:", "notify.mobile_app_pixel"),
    ]
    assert (hub.state("counter.good"), hub.state("counter.bad")) == ("0", None)
    assert (hub.config_dir / "recorder.yaml").read_text() == "purge_keep_days: 5\n"
    assert hub.kernel.registry.entity("light.bulb") is None, "its id is left for its mirror"
    calls = hub.record_events("call_service")
    await hub.set("sensor.hue_lux", "5")
    hub.record_calls("notify.mobile_app_pixel")
    await hub.set("binary_sensor.door", "on")
    assert calls[0].data["service_data"] == {"entity_id": ["light.bulb"]}


async def test_only_the_secrets_in_use_are_copied_and_none_is_shown(ha, start_hub):
    ours = "input_text: {own: {initial: !secret code}}"
    hub = await start_hub(ours, {"secrets.yaml": "code: mine\n"})
    ha.write("configuration.yaml", "input_text: {pin: {initial: !secret code}}")
    ha.write("secrets.yaml", "code: s3cret\nbank: other\n")
    assert "s3cret" not in await ha.import_into(hub)
    assert (hub.state("input_text.own"), hub.state("input_text.pin")) == ("mine", "s3cret")
    assert (hub.config_dir / "secrets.yaml").read_text() == "code: mine\ncode_2: s3cret\n"
    assert "s3cret" not in (hub.config_dir / "configuration.yaml").read_text()


async def test_an_area_of_the_same_name_is_shared_and_rules_follow(ha, start_hub):
    hub = await start_hub("areas: {study: {name: Den}}")
    turn_on = "{action: input_boolean.turn_on, target: {area_id: den}}"
    ha.write(
        "configuration.yaml", f"input_boolean: {{a: }}\nscript: {{go: {{sequence: {turn_on}}}}}"
    )
    ha.store("core.area_registry", areas=[{"id": "den", "name": "den"}])
    ha.entities(entity("input_boolean.a", "input_boolean", "a", area_id="den"))
    await ha.import_into(hub)
    await hub.call("script.go")
    assert [area.id for area in hub.kernel.registry.areas] == ["study"]
    assert hub.state("input_boolean.a") == "on"


def with_mqtt(ha, **connection):
    ha.entries(entry("mqtt", connection))
    device = {"id": "d1", "config_entry_id": "entry-mqtt", "identifiers": [["mqtt", "0x01"]]}
    ha.store("core.device_registry", devices=[device | {"name_by_user": "车库", "area_id": "yard"}])
    ha.store("core.area_registry", areas=[{"id": "yard", "name": "Yard"}])
    ha.entities(
        entity("cover.gate", "mqtt", "relay", device_id="d1", device_class="garage"),
        entity("switch.kettle", "mqtt", "plug"),
        entity("switch.heater", "mqtt", "spare"),
        entity("switch.pump", "tasmota", "02AA00000001_switch_relay_0"),
    )


async def test_mqtt_devices_come_back_as_they_were_named_and_guarded(ha, hub, mosquitto):
    with_mqtt(ha, broker="127.0.0.1", port=mosquitto.port, client_id="ha")
    ha.write(
        "configuration.yaml",
        """
        mqtt:
          - sensor: {name: Cellar, state_topic: cellar}
          - sensor: [{name: Attic, state_topic: attic}]
        """,
    )
    assert "'127.0.0.1' means the broker only where" in await ha.import_into(hub)
    assert "client_id" not in (hub.config_dir / "mqtt.yaml").read_text()
    await mosquitto.sync(hub)
    device = {"identifiers": "0x01", "name": "0x01"}
    await mosquitto.discover(hub, "cover", "relay", command_topic="set", device=device)
    board = {"mac": "02AA00000001", "t": "t", "ft": "t", "tp": [*"abc"], "state": [*"0123"]}
    await mosquitto.send(hub, "tasmota/discovery/02AA00000001/config", board | {"rl": [1]})
    assert hub.state("switch.pump") == "unavailable"
    await mosquitto.send(hub, "cellar", "7")
    assert (hub.state("sensor.cellar"), hub.state("sensor.attic")) == ("7", "unknown")
    assert hub.get("cover.gate").attributes["friendly_name"] == "车库 Relay"
    assert hub.kernel.registry.area_of("cover.gate").id == "yard"
    assert hub.kernel.registry.entity("cover.gate").device_id == "d1"
    with pytest.raises(NeedsApproval):
        await hub.call("cover.open_cover", {"entity_id": "cover.gate"}, by=Role.CHILD)
    assert (await ha.import_into(hub)).startswith("There was nothing new to copy.")


async def test_devices_that_were_here_first_take_their_ids_unless_in_use(ha, start_hub, mosquitto):
    hub = await start_hub(mosquitto.yaml + "group: {mine: {entities: switch.spare}}\n")
    await mosquitto.sync(hub)
    for key in ("plug", "spare"):
        await mosquitto.discover(hub, "switch", key, command_topic="set")
    hub.scope.defer(hub.kernel.entities.add("ha_bridge", Plug("Kettle", unique_id="far")))
    with_mqtt(ha, broker="core-mosquitto", username="ha", password="s3cret")
    report = await ha.import_into(hub)
    await mosquitto.sync(hub)
    assert sorted(one.entity_id for one in hub.kernel.states.in_domain("switch")) == [
        "switch.kettle",
        "switch.spare",
    ]
    assert "switch.plug is now switch.kettle" in report
    assert "switch.heater is switch.spare here" in report
    assert "Yours was kept:\n  mqtt: the connection to a broker" in report
    assert not any(b"s3cret" in text for text in contents(hub.config_dir, "*.yaml").values())


@pytest.mark.parametrize(("ours", "joins"), [("mqtt:\n", True), ("mqtt: {port: 1884}\n", False)])
def test_the_embedded_broker_gives_way_only_if_it_is_unused(ha, tmp_path, capsys, ours, joins):
    main = tmp_path / "ours" / "configuration.yaml"
    main.parent.mkdir()
    main.write_text(ours)
    with_mqtt(ha, broker="broker.test", username="ha", password="s3cret")
    import_ha(ha.path, main.parent)
    joined = "mqtt:\n  broker: broker.test\n  username: ha\n  password: !secret mqtt_password\n"
    assert main.read_text().startswith(joined if joins else ours)
    report = capsys.readouterr().out
    assert ("4 entities'" in report, "own broker is in use" in report) == (joins, not joins)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("configuration.yaml", "a: [", r"configuration.yaml:\d"),
        (".storage/core.entity_registry", '{"data": {"enti', "Cannot read .*core.entity_registry"),
        (".storage/core.area_registry", '{"data": {"areas": [7]}}', "not in a form"),
        (".storage/core.config_entries", '{"data": {"entries": [{}]}}', "not in a form"),
        (".storage/core.entity_registry", '{"data": [1]}', "not in a form"),
        (".storage/core.restore_state", '{"data": [{}]}', "not in a form"),
    ],
)
def test_a_damaged_folder_is_refused_before_anything_is_written(ha, tmp_path, name, text, cause):
    main = tmp_path / "ours" / "configuration.yaml"
    main.parent.mkdir()
    main.write_text("# Mine\n")
    ha.write("configuration.yaml", "counter: {a: }")
    ha.write(name, text)
    with pytest.raises(BadSetting, match=f"{cause}.*Nothing was imported"):
        import_ha(ha.path, main.parent)
    assert contents(main.parent, "*.yaml") == {main: b"# Mine\n"}


async def test_it_refuses_a_running_hub_a_wrong_folder_and_writing_into_theirs(ha, hub, tmp_path):
    before = contents(ha.path)
    for theirs, ours, cause in (
        (ha.path, hub.config_dir, "already running.*import again"),
        (tmp_path, tmp_path.parent / "unused", "There is no configuration.yaml"),
        (ha.path, ha.path, "That would change"),
        (ha.path, ha.path / "tonttu", "That would change"),
    ):
        with pytest.raises(BadSetting, match=cause):
            import_ha(theirs, ours)
    assert contents(ha.path) == before


def test_the_command_makes_a_new_folder(ha, tmp_path):
    ha.write(
        "configuration.yaml", "homeassistant: {name: Mökki, language: zh-Hans}\nshopping_list:"
    )
    command = [sys.executable, "-m", "tonttu.cli", "import-ha", ha.path, "-c", tmp_path / "new"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stdout.splitlines()[0]) == (0, "Copied:"), run.stderr
    made = read_configuration(tmp_path / "new")
    assert (made.home.name, made.home.language, made.problems) == ("Mökki", "zh-CN", [])
    assert "shopping_list" in [one.integration.domain for one in made.instances]
