"""Presence by real pings in a network namespace, and by reports in OwnTracks' format."""

import base64
import json
import subprocess

import pytest
from aiohttp import encode_basic_auth
from nacl.secret import SecretBox

from support.mosquitto import program
from tonttu.testing.harness import eventually

HOME = """
tonttu: {latitude: 31.2, longitude: 121.5}
zone: [{name: 学校, latitude: 31.3, longitude: 121.5}]
people: {mia: {name: Mia, role: owner}}
person: [{id: mia, device_trackers: device_tracker.mia_phone}]
"""
PHONE = "device_tracker.mia_phone"
PASSWORD = "correct-horse-battery"


@pytest.mark.netns
async def test_a_phone_is_away_only_after_a_long_silence(start_hub, clock):
    def network(verb):
        subprocess.run([program("ip"), "address", verb, "198.51.100.7/32", "dev", "lo"], check=True)

    async def until(state):
        await eventually(lambda: hub.state("binary_sensor.mia_phone") == state)
        await hub.settle()

    network("add")
    hub = await start_hub(HOME + "ping: {mia_phone: {host: 198.51.100.7}}", clock=clock)
    await until("on")
    assert (hub.state("person.mia"), hub.state("zone.home")) == ("home", "1")
    network("del")
    await clock.advance(30)
    await until("off")
    assert hub.state("person.mia") == "home"
    await hub.restart()
    await until("off")
    assert hub.state("person.mia") == "home"
    await clock.advance(210)
    await eventually(lambda: hub.state("person.mia") == "not_home")
    network("add")
    await clock.advance(30)
    await eventually(lambda: hub.state("person.mia") == "home")


def report(clock, lat, kind="location", ago=0, **more):
    fields = {"_type": kind, "lat": lat, "lon": 121.5, "acc": 12, "tst": int(clock.now()) - ago}
    return json.dumps(fields | more)


async def test_owntracks_over_mqtt(start_hub, mosquitto, clock):
    settings = "owntracks: {max_gps_accuracy: 200, region_mapping: {School: 学校}}\n"
    hub = await start_hub(HOME + settings + mosquitto.yaml, clock=clock)
    await mosquitto.sync(hub)

    async def send(payload, topic="owntracks/mia/phone"):
        await mosquitto.send(hub, topic, payload)
        return hub.state("person.mia")

    async def cross(event, region, lat):
        payload = report(clock, lat, "transition", event=event, desc=region)
        return await send(payload, "owntracks/mia/phone/event")

    assert await send(report(clock, 31.2, batt=80, vel=3, tid="mi", conn="w")) == "home"
    shown = {"battery_level": 80, "velocity": 3, "gps_accuracy": 12, "in_zones": ["zone.home"]}
    assert shown.items() <= hub.get(PHONE).attributes.items()
    for ignored in (report(clock, 32, acc=900), report(clock, 32, ago=60), '{"_type":"lwt"}', ""):
        assert (await send(ignored), hub.notices) == ("home", [])
    for wrong, cause in ((report(clock, 91), "'lat': must be at most 90"), ("[", "not a JSON")):
        assert await send(wrong) == "home"
        assert [cause in notice for notice in hub.notices] == [True]

    assert await cross("enter", "School", 31.31) == "学校"
    assert await send(report(clock, 31.32, inregions=["School"])) == "学校"
    assert (hub.state("zone.xue_xiao"), hub.notices) == ("1", [])
    assert await cross("leave", "School", 31.33) == "not_home"
    assert await cross("enter", "Gym", 31.4) == "Gym"
    assert await send(report(clock, 31.3, ago=-(10**9))) == "学校"  # no word that it left the gym
    assert await send(report(clock, 31.2)) == "home"
    await hub.restart()
    assert hub.state("person.mia") == "home"


async def test_owntracks_over_http(start_hub, clock):
    settings = f"owntracks: {{secret: 秘密, users: {{mia: {PASSWORD}, ben: {PASSWORD}2}}}}"
    hub = await start_hub(HOME + settings, clock=clock)
    http = await hub.http(signed_in=False)

    def sealed(text, key="秘密"):
        data = SecretBox(key.encode().ljust(32, b"\0")).encrypt(text.encode())
        return json.dumps({"_type": "encrypted", "data": base64.b64encode(data).decode()})

    async def post(body, user="mia", password=PASSWORD):
        login = encode_basic_auth(user, password)
        headers = {"Authorization": login, "X-Limit-U": "mia", "X-Limit-D": "phone"}
        async with http.post("/api/owntracks", data=body, headers=headers) as response:
            return response.status, await response.json()

    assert (await post(sealed(report(clock, 31.2)), password="wrong"))[0] == 401
    assert hub.state(PHONE) is None
    assert await post(sealed(report(clock, 31.2))) == (200, [])
    for wrong in (report(clock, 31.3), sealed(report(clock, 31.3), "other")):
        assert await post(wrong) == (200, [])
        assert ["not encrypted with the 'secret'" in notice for notice in hub.notices] == [True]
    await post(sealed(report(clock, 31.3, topic="owntracks/mia/phone")), "ben", PASSWORD + "2")
    assert (hub.state(PHONE), hub.state("device_tracker.ben_phone")) == ("home", "学校")
