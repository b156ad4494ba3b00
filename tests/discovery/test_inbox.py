"""Real announcements, in a network namespace. Each test pays for one, so each tells a story."""

import asyncio
import subprocess

import pytest
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from support.daemon import TONTTU
from support.netns import ZEROCONF, accept, announce
from tonttu.api.client import Refused
from tonttu.ports.discovery import addresses
from tonttu.testing import eventually

pytestmark = pytest.mark.netns

GADGET = {
    "integrations/gadget/manifest.yaml": """
        name: Gadget
        description: Shows its settings.
        instances: keyed
        zeroconf: [_gadget._tcp.local.]
    """,
    "integrations/gadget/__init__.py": """
        import voluptuous as vol
        from tonttu.integration import Fields, values
        from tonttu.ports.discovery import Need, Suggestion

        SCHEMA = Fields({
            "host": values.host, "port": values.port, "service": values.string,
            "key": vol.All(values.string, vol.Length(min=4)),
        })

        def discover(heard):
            settings = {"host": heard.host, "port": heard.port, "service": heard.name}
            needs = (Need("key", "Its key", secret=True),) if "locked" in heard.properties else ()
            title = heard.properties.get("title", heard.label)
            return Suggestion(heard.properties["mac"], title, settings, needs)

        async def setup(scope, config):
            scope.states.set(f"sensor.{scope.id}", config["host"], config)
    """,
}
DESK = "desk._gadget._tcp.local."


async def shown(inbox, *hosts):
    """The finds, once they are at just these hosts."""
    async with asyncio.timeout(30):
        while True:
            finds = (await inbox.next())["finds"]
            if sorted(find["host"] for find in finds) == list(hosts):
                return finds


async def tonttu(*words, config, typed=""):
    command = [*TONTTU, *words, "--config", config]
    return await asyncio.to_thread(
        subprocess.run, command, input=typed, capture_output=True, text=True, start_new_session=True
    )


async def test_a_find_waits_for_the_owner_and_then_becomes_yaml(start_hub):
    people = "people: {mia: {role: owner}, leo: {role: adult}}  # the two of us\n"
    hub = await start_hub(people + ZEROCONF, GADGET)
    owner, adult = await hub.connect(), await hub.connect("leo")
    inbox = await owner.subscribe("discovery/subscribe")
    main = hub.config_dir / "configuration.yaml"
    before = main.read_text()
    properties = {"mac": "01", "locked": "", "title": "书房 lamp\x1b\n: !x"}
    async with announce("odd._gadget._tcp.local.", 81), announce(DESK, 80, properties):
        [find] = await shown(inbox, "127.0.0.1")
        assert find["title"] == "书房 lamp  : !x"
        assert find["needs"] == [{"key": "key", "label": "Its key", "secret": True}]
        for client, values, cause in (
            (adult, {"key": "s3cret"}, "role"),
            (owner, {}, "needs a value for 'key'"),
            (owner, {"key": "abc"}, "at least 4"),
            (owner, {"key": "s3cret", "host": "127.0.0.9"}, "does not ask for 'host'"),
        ):
            with pytest.raises(Refused, match=cause):
                await client.request("discovery/accept", find_id=find["id"], values=values)
        assert main.read_text() == before
        assert "gadget" not in hub.hub.components

        await accept(hub, "gadget", key=" 0123: #é ")
        assert hub.get("sensor.shu_fang_lamp_x").attributes["key"] == "0123: #é"
        assert main.read_text() == before + (
            "gadget:\n  shu_fang_lamp_x:\n    host: 127.0.0.1\n    port: 80\n"
            f"    service: {DESK}\n    key: !secret gadget_shu_fang_lamp_x_key\n"
        )
        await shown(inbox)
        with pytest.raises(Refused, match="configured already"):
            await owner.request("discovery/accept", find_id=find["id"])

        main.write_text(before)
        await hub.reload()
        assert await shown(inbox, "127.0.0.1") == [find]
    await shown(inbox)


async def test_ignoring_outlasts_a_restart_and_a_move(start_hub):
    hub = await start_hub(ZEROCONF, GADGET)
    owner = await hub.connect()
    async with announce(DESK, 80, {"mac": "01"}):
        inbox = await owner.subscribe("discovery/subscribe")
        [find] = await shown(inbox, "127.0.0.1")
        await owner.request("discovery/ignore", find_id=find["id"])
        await shown(inbox)
    await hub.restart()
    owner = await hub.connect()
    inbox = await owner.subscribe("discovery/subscribe")
    async with announce(DESK, 80, {"mac": "01"}, "127.0.0.2"):
        await eventually(lambda: len(addresses(hub.scope, "", 0, DESK)) == 2)
        async with announce("hall._gadget._tcp.local.", 80, {"mac": "02"}, "127.0.0.3"):
            await shown(inbox, "127.0.0.3")
            assert (await owner.request("discovery/list"))["ignored"] == [find]
            await owner.request("discovery/unignore", find_id=find["id"])
            await shown(inbox, "127.0.0.2", "127.0.0.3")
            with pytest.raises(Refused, match="left or moved"):
                await owner.request("discovery/accept", find_id=find["id"])


async def test_a_device_that_moves_is_followed_but_its_set_address_comes_first(start_hub):
    gadget = f"gadget: {{desk: {{host: 127.0.0.1, port: 80, service: {DESK}}}}}\n"
    hub = await start_hub(ZEROCONF + gadget, GADGET)

    def places(service=DESK):
        return addresses(hub.scope, "127.0.0.1", 80, service)

    async with announce(DESK, 80, {"mac": "01"}, "127.0.0.2"):
        await eventually(lambda: places() == [("127.0.0.1", 80), ("127.0.0.2", 80)])
        assert places(service=None) == [("127.0.0.1", 80)]
        # As after a power cut: the old address is never taken back.
        async with announce(DESK, 81, {"mac": "01"}, "127.0.0.3"):
            await eventually(lambda: places() == [("127.0.0.1", 80), ("127.0.0.3", 81)])
            assert (await (await hub.connect()).request("discovery/list"))["finds"] == []
    await eventually(lambda: places() == [("127.0.0.1", 80)])


async def test_a_crowd_is_cut_off_but_never_shuts_out_a_configured_device(start_hub, monkeypatch):
    monkeypatch.setattr("tonttu.discovery.browser.MAX_SERVICES", 1)
    gadget = f"gadget: {{desk: {{host: 127.0.0.9, service: {DESK}}}}}\n"
    hub = await start_hub(ZEROCONF + gadget, GADGET)
    inbox = await (await hub.connect()).subscribe("discovery/subscribe")
    async with announce("one._gadget._tcp.local.", 80, {"mac": "01"}):
        await shown(inbox, "127.0.0.1")
        async with announce("two._gadget._tcp.local.", 80, {"mac": "02"}, "127.0.0.2"):
            await eventually(lambda: any("are not shown" in one for one in hub.notices))
            async with announce(DESK, 80, {"mac": "03"}, "127.0.0.3"):
                await eventually(lambda: ("127.0.0.3", 80) in addresses(hub.scope, "", 0, DESK))


async def test_the_hub_announces_itself_and_says_goodbye(start_hub):
    kind, names = "_tonttu._tcp.local.", {}

    def heard(name, state_change, **_):
        names[name] = state_change.name

    async with (
        AsyncZeroconf(interfaces=["127.0.0.1"]) as zeroconf,
        AsyncServiceBrowser(zeroconf.zeroconf, kind, handlers=[heard]),
    ):
        hub = await start_hub("tonttu: {name: 我的家}\n" + ZEROCONF)
        [name] = await eventually(lambda: names)
        info = await zeroconf.async_get_service_info(kind, name)
        assert f"http://{info.parsed_addresses()[0]}:{info.port}" == hub.url
        assert info.decoded_properties["name"] == "我的家"
        await hub.stop()
        await eventually(lambda: names[name] == "Removed")

        await hub.start()
        await eventually(lambda: names[name] != "Removed")
        await hub.reload("zeroconf: {interfaces: [eth7]}")
        assert hub.notices == ["This machine has no interface 'eth7'. It has: lo (127.0.0.1)."]


async def test_the_command_lists_without_a_hub_and_accepts_through_one(start_hub):
    hub = await start_hub(ZEROCONF, GADGET)
    inbox = await (await hub.connect()).subscribe("discovery/subscribe")
    async with announce(DESK, 80, {"mac": "01", "locked": ""}):
        [find] = await shown(inbox, "127.0.0.1")
        run = await tonttu(
            "discover", "accept", find["id"], config=hub.config_dir, typed="s3cret\n"
        )
        assert "Added gadget.desk to " in run.stdout, run.stderr
        assert hub.get("sensor.desk").attributes["key"] == "s3cret"

        await hub.stop()
        run = await tonttu("discover", config=hub.config_dir)
        assert [line.split() for line in run.stdout.splitlines()] == [
            ["ID", "STATUS", "KIND", "HOST", "NAME"],
            [find["id"], "configured", "gadget", "127.0.0.1", "desk"],
        ]
