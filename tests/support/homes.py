"""Homes of any size in English or Chinese, and requests whose wanted entity and tool are known."""

import random
from dataclasses import dataclass

from tonttu.evaluation.dataset import Layout

ROOMS = {
    "en": "Kitchen, Living Room, Master Bedroom, Study, Bathroom, Dining Room, Nursery, Hall, Gym,"
    " Guest Room, Garage, Attic, Cellar, Laundry, Pantry, Workshop, Library, Porch, Cinema, Loft",
    "zh": "厨房, 客厅, 主卧, 书房, 卫生间, 餐厅, 儿童房, 走廊, 健身房,"
    " 客房, 车库, 阁楼, 地下室, 洗衣房, 储藏室, 工作间, 图书室, 阳光房, 影音室, 茶室",
}
ANNEX = {"en": "Cottage {}", "zh": "小屋{}"}
SHAPES = {20: (2, 10), 200: (10, 20), 2000: (40, 50)}
"""Rooms, and entities in each."""

# An entity's domain and class, its names, the tool that is wanted, and a wish that names no device.
DEVICES = """
light               Ceiling light | 吸顶灯 | turn_on | I can't see a thing | 黑得什么都看不见
cover.blind         Blind | 百叶窗 | close_cover | The sun is in my eyes | 太阳太刺眼了
climate             Thermostat | 空调 | set_temperature | I'm freezing | 冻死我了
media_player.speaker Speaker | 音箱 | volume_set | That is far too noisy | 吵死了
fan                 Fan | 风扇 | turn_on | I could do with a breeze | 想吹吹风
lock                Door lock | 门锁 | lock | Keep everyone out | 别让人进来
sensor.temperature  Temperature | 温度 | | Is it chilly | 冷不冷
binary_sensor.window Window | 窗户 | | Could rain get in | 雨会不会飘进来
switch              Socket | 插座 | turn_off | |
light               Floor lamp | 落地灯 | turn_on | |
humidifier          Humidifier | 加湿器 | turn_on | The air is so dry | 空气太干了
vacuum              Vacuum | 扫地机 | start | There are crumbs everywhere | 地上好脏
media_player.tv     TV | 电视 | turn_on | Let's watch the news | 想看新闻
binary_sensor.motion Motion | 人体感应 | | Is anybody there | 有没有人
sensor.humidity     Humidity | 湿度 | | Is it damp | 潮不潮
"""
READINGS = {
    "power": ("power", "功率"),
    "energy": ("energy", "用电量"),
    "signal_strength": ("signal strength", "信号强度"),
}
WORDINGS = {
    "en": {
        "Device and room named": "Something is odd with the {name} in the {room}, see to it",
        "Device named, said in its room": "Would you do something about the {name}",
        "Room named, device implied": "{wish} in the {room}",
        "Device implied, said in its room": "{wish}",
    },
    "zh": {
        "Device and room named": "{room}的{name}好像不太对，处理一下",
        "Device named, said in its room": "帮我弄一下{name}",
        "Room named, device implied": "{room}{wish}",
        "Device implied, said in its room": "{wish}",
    },
}


@dataclass(frozen=True)
class Wish:
    kind: str
    text: str
    area_id: str | None
    entity_id: str
    tool: str | None


def generate(size, language):
    """The layout, and every wish. Like a real home's, most entities of a large one are readings."""
    count, each = SHAPES[size]
    rooms = ROOMS[language].split(", ")
    rooms = [*rooms, *map(ANNEX[language].format, rooms)][:count]
    areas = [{"id": f"room_{n}", "name": room, "aliases": []} for n, room in enumerate(rooms)]
    entities, wishes = [], []
    for area in areas:
        for kind, name, verb, wish in _contents(language)[:each]:
            domain, _, device_class = kind.partition(".")
            full = f"{area['name']} {name}" if language == "en" else area["name"] + name
            slug = full.lower().replace(" ", "_") if language == "en" else f"d{len(entities):04x}"
            entity_id, tool = f"{domain}.{slug}", f"{domain}__{verb}" if verb else None
            attributes = {"device_class": device_class} if device_class else {}
            entity = {"id": entity_id, "name": full, "area": area["id"], "aliases": []}
            state = {"sensor": "21.5", "cover": "open", "lock": "unlocked", "vacuum": "docked"}
            entities.append(entity | {"state": state.get(domain, "off"), "attributes": attributes})
            for title, wording in WORDINGS[language].items():
                if wish or "{wish}" not in wording:
                    text = wording.format(name=name.lower(), room=area["name"], wish=wish)
                    here = None if "{room}" in wording else area["id"]
                    wishes.append(Wish(title, text, here, entity_id, tool))
    random.Random(0).shuffle(entities)  # so that their order tells nothing
    return Layout(areas, [], entities), wishes


def _contents(language):
    devices, chinese = [], language == "zh"
    for line in DEVICES.strip().splitlines():
        kind, rest = line.split(maxsplit=1)
        cells = [cell.strip() for cell in rest.split("|")]
        devices.append((kind, cells[chinese], cells[2], cells[3 + chinese]))
    gap = "" if chinese else " "
    readings = [
        (f"sensor.{device_class}", f"{name}{gap}{reading[chinese]}", "", "")
        for device_class, reading in READINGS.items()
        for _, name, _, _ in devices
    ]
    return devices + readings
