from support.things import Plug


async def say(hub, text):
    await hub.call("conversation.process", {"text": text})


async def test_the_demo_obeys_both_languages_and_goes_without_a_trace(start_hub):
    hub = await start_hub("demo:")
    await say(hub, "turn on the kitchen light")
    await say(hub, "打开落地灯")
    assert hub.state("light.demo_kitchen") == hub.state("light.demo_floor_lamp") == "on"
    await hub.reload("")
    await hub.restart()
    registry = hub.kernel.registry
    assert list(registry.areas) == []
    assert [one for one in registry.entities if one.integration == "demo"] == []
    assert hub.notices == []


async def test_a_real_thing_of_the_same_name_takes_over(start_hub):
    hub = await start_hub("demo:")
    hub.scope.add_entity(Plug("Kitchen Light"))
    await say(hub, "turn on the kitchen light")
    assert hub.state("switch.kitchen_light") == "on"
    assert hub.state("light.demo_kitchen") is None
    assert hub.state("light.demo_hall") == "off"
