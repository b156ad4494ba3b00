"""Documents and vision: the tools that take an attachment."""

import base64
import io

import pytest
from PIL import ExifTags, Image

from support.documents import docx, paragraph, xlsx
from tonttu.domains.camera import Camera, Picture
from tonttu.integration import ActionError, Role, TonttuError
from tonttu.ports.attachments import Attachments

PEOPLE = "people: {mia: {role: owner}, ben: {role: child}}\n"


def picture(size, kind, color="red", mode="RGB", **options):
    Image.new(mode, size, color).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def seen(model):
    """The last question, and the picture that came with it."""
    text, image = model.requests[-1]["messages"][-1]["content"]
    encoded = image["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
    return text["text"], Image.open(io.BytesIO(base64.b64decode(encoded)), formats=["JPEG"])


async def attach(hub, content):
    return (await hub.scope.require(Attachments).add(content, "file", "", hub.caller())).id


async def test_an_upload_is_read_for_its_owner_alone(start_hub):
    hub = await start_hub(f"{PEOPLE}document:")
    http = await hub.http("ben")
    response = await http.post("/api/attachments?name=作业.docx", data=docx(paragraph("第一题")))
    data = {"attachment": (await response.json())["id"]}
    ben = hub.kernel.home.people["ben"].caller("test")
    assert await hub.call("document.read", data, ben) == {"text": "第一题"}
    with pytest.raises(TonttuError, match="no attachment"):
        await hub.call("document.read", data)
    assert hub.kernel.actions.get("document.read").outside_text


async def test_the_agent_reads_a_spreadsheet_after_a_wrong_id(start_hub, model):
    hub = await start_hub(f"{model.yaml}document:")
    attachment = await attach(hub, xlsx(Bills=[["Water", 41.5]]))
    model.call("document__read", attachment="bills.xlsx")
    model.call("document__read", attachment=attachment)
    await hub.call("conversation.process", {"text": "What is water in the attached spreadsheet?"})
    assert "document__read" in [one["function"]["name"] for one in model.requests[0]["tools"]]
    wrong, right = (one["messages"][-1]["content"] for one in model.requests[1:3])
    assert "no attachment 'bills.xlsx'" in wrong
    assert "Water,41.5" in right


async def test_a_camera_is_described_to_adults(start_hub, model):
    hub = await start_hub(f"{model.yaml}vision: {{max_size: 640}}")
    door = Camera()
    door.name = "Door"
    hub.scope.add_entity(door)
    data = {"entity_id": "camera.door", "question": "门口有包裹吗？"}
    with pytest.raises(ActionError, match="no picture yet"):
        await hub.call("vision.describe_camera", data)
    door.picture = Picture(picture((1920, 1080), "JPEG"))
    with pytest.raises(ActionError, match="may not use"):
        await hub.call("vision.describe_camera", data, Role.CHILD)

    model.say("有一个。")
    assert await hub.call("vision.describe_camera", data) == {"camera.door": {"answer": "有一个。"}}
    question, sent = seen(model)
    assert (question, sent.size, len(model.requests)) == ("门口有包裹吗？", (640, 360), 1)
    assert hub.kernel.actions.get("vision.describe_camera").outside_text


async def test_a_picture_is_sent_upright_and_without_its_position(start_hub, model):
    hub = await start_hub(f"{model.yaml}vision:")

    async def describe(content):
        await hub.call("vision.describe_picture", {"attachment": await attach(hub, content)})
        return seen(model)[1]

    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    photo = await describe(picture((40, 20), "JPEG", exif=exif))
    assert (photo.size, dict(photo.getexif())) == ((20, 40), {})
    screenshot = await describe(picture((8, 8), "PNG", (0, 0, 0, 0), "RGBA"))
    assert screenshot.getpixel((0, 0)) == (255, 255, 255)

    for content, cause in (
        (b"<svg/>", "no JPEG"),
        (picture((300, 300), "PNG")[:100], "damaged"),
        (picture((5001, 5000), "PNG", 0, "1"), "over 25 million pixels"),
    ):
        with pytest.raises(ActionError, match=cause):
            await describe(content)
    assert len(model.requests) == 2
    assert hub.kernel.actions.get("vision.describe_picture").outside_text


async def test_a_model_that_cannot_see_is_not_left_to_guess(start_hub, model):
    hub = await start_hub(f"{model.yaml}vision:")
    data = {"attachment": await attach(hub, picture((8, 8), "PNG"))}
    model.fail(400, "This model does not support image input.")
    with pytest.raises(ActionError, match="image"):
        await hub.call("vision.describe_picture", data)
