"""Choosing among several models."""

from tonttu.ports.chat import Image, Message, Models, Purpose


async def test_a_picture_goes_to_the_model_for_vision(start_hub, model):
    url = f"base_url: 'http://127.0.0.1:{model.port}/v1', api_key: {model.API_KEY}"
    hub = await start_hub(
        f"llm: {{a: {{{url}, model: a}}, b: {{{url}, model: b, purposes: vision}}}}"
    )
    asked = [Message("user", "Who?", images=(Image(b"123", "image/png"),))]
    for purpose in (Purpose.VISION, Purpose.FAST):
        await hub.scope.require(Models).complete(
            asked, hub.scope.home.owner.caller("api"), purpose=purpose
        )
    assert [one["model"] for one in model.requests] == ["b", "a"]
    picture = model.requests[0]["messages"][0]["content"][1]
    assert picture["image_url"]["url"] == "data:image/png;base64,MTIz"
