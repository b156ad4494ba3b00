import asyncio

import pytest

from tonttu.domains.camera import Camera, Picture
from tonttu.domains.image import Image
from tonttu.integration import ActionError, InvalidCall, Role
from tonttu.kernel.errors import Denied

PEOPLE = """
people:
  mia: {name: Mia, role: owner}
  ben: {name: Ben, role: child}
  gus: {name: Gus, role: guest}
"""


@pytest.fixture
async def hub(start_hub, clock):
    hub = await start_hub(PEOPLE, clock=clock)
    hub.door, hub.map = Camera(), Image()
    hub.door.name, hub.door.picture, hub.map.name = "Door", Picture(b"still"), "Map"
    hub.scope.add_entity(hub.door)
    hub.scope.add_entity(hub.map)
    return hub


async def test_entity_picture_leads_to_the_picture(hub):
    assert (hub.state("camera.door"), hub.state("image.map")) == ("idle", "unknown")
    hub.map.show(Picture(b"rooms", "image/png"))
    assert hub.state("image.map") == "2027-03-01T12:00:00+00:00"
    http = await hub.http()
    for entity_id, expected in {
        "camera.door": (b"still", "image/jpeg"),
        "image.map": (b"rooms", "image/png"),
    }.items():
        response = await http.get(hub.get(entity_id).attributes["entity_picture"])
        assert (await response.read(), response.content_type) == expected


async def test_who_may_look(hub):
    hub.map.show(Picture(b"rooms"))
    paths = ("/api/camera_proxy/camera.door", "/api/image_proxy/image.map")
    for http, expected in (
        (await hub.http(signed_in=False), [401, 401]),
        (await hub.http("gus"), [403, 403]),
        (await hub.http("ben"), [403, 200]),
    ):
        assert [(await http.get(path)).status for path in paths] == expected
    assert (await http.get("/api/image_proxy/camera.door")).status == 404


@pytest.mark.parametrize(
    ("claimed", "sent"),
    [
        ("text/html", "application/octet-stream"),
        ("image/svg+xml; charset=utf-8", "image/svg+xml"),
        ("image/png\r\nSet-Cookie: a=b", "image/png"),
    ],
)
async def test_a_picture_is_never_a_page(hub, claimed, sent):
    hub.map.show(Picture(b"<script>", claimed))
    response = await (await hub.http()).get("/api/image_proxy/image.map")
    assert response.headers["Content-Type"] == sent
    assert response.headers["Content-Security-Policy"].startswith("sandbox;")


async def test_a_missing_picture_is_explained(hub):
    http, asked = await hub.http(), asyncio.Event()

    async def failure(path):
        response = await http.get(f"/api/{path}")
        return response.status, (await response.json())["message"]

    async def never():
        asked.set()
        await asyncio.Event().wait()

    assert await failure("image_proxy/image.map") == (503, "image.map has no picture yet.")
    assert await failure("camera_proxy/camera.x") == (404, "There is no camera 'camera.x'.")
    hub.door.fetch_picture = never
    waiting = asyncio.create_task(failure("camera_proxy/camera.door"))
    await asked.wait()
    await hub.clock.advance(10)
    assert await waiting == (503, "camera.door sent no picture in 10 s.")
    hub.door.available = False
    assert await failure("camera_proxy/camera.door") == (503, "camera.door is unavailable.")


def snapshot(hub, filename, by=Role.ADULT):
    return hub.call("camera.snapshot", {"entity_id": "camera.door", "filename": filename}, by)


async def test_a_snapshot_is_saved(hub):
    for filename, saved in {
        "media/门口/1.jpg": "media/门口/1.jpg",
        "/config/www/2.JPG": "www/2.JPG",
        "/media/3.jpg": "media/3.jpg",
        f"{hub.config_dir}/www/4.jpg": "www/4.jpg",
    }.items():
        await snapshot(hub, filename)
        assert (hub.config_dir / saved).read_bytes() == b"still"
    with pytest.raises(ActionError, match="Cannot save the picture"):
        await snapshot(hub, "media/3.jpg/inside.jpg")
    with pytest.raises(Denied):
        await snapshot(hub, "media/5.jpg", Role.CHILD)


async def test_a_snapshot_stays_in_its_folders(hub, tmp_path):
    for filename in ("a.jpg", "media/../a.jpg", f"{tmp_path}/a.jpg", "www/a.html"):
        with pytest.raises(InvalidCall, match="A snapshot"):
            await snapshot(hub, filename)
    assert not [*hub.config_dir.rglob("a.*"), *tmp_path.iterdir()]
