"""A request comes with the tool for it, in either language, so the model need not search."""

from tonttu.testing import free_port

WANTED = {
    "明天上海会下雨吗": ["open_meteo__get_weather"],
    "幫我搜一下今天的新聞": ["searxng__search_web"],
    "Sum up https://example.org/a": ["web_page__read"],
    "这个文档讲了什么": ["document__read"],
    "照片里有几只猫": ["vision__describe_picture"],
    "画一只小猫": ["image_generation__draw_picture"],
    "做一段祝奶奶生日快乐的录音": ["speech_generation__record_audio"],
    "给我讲个笑话": [],
}


async def test_a_request_comes_with_its_tool(start_hub, model):
    url = f"http://127.0.0.1:{free_port()}"
    hub = await start_hub(f"""{model.yaml}
tonttu: {{latitude: 31.2, longitude: 121.5}}
open_meteo: {{url: "{url}", geocoding_url: "{url}"}}
searxng: {{url: "{url}"}}
web_page:
document:
vision:
image_generation: {{base_url: "{url}", model: painter}}
speech_generation:
""")
    tools = {name for names in WANTED.values() for name in names}
    for said, wanted in WANTED.items():
        await hub.call("agent.prompt", {"prompt": said})
        offered = {one["function"]["name"] for one in model.requests[-1]["tools"]}
        assert offered & tools == set(wanted), said
