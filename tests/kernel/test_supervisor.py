import asyncio

import pytest

from support.things import Plug, local_integration
from tonttu.integration import Action, BadSetting, NotReady, Risk
from tonttu.kernel.core import Kernel
from tonttu.kernel.home import Home
from tonttu.kernel.supervisor import Plan, Status, Supervisor


class Power:
    pass


@pytest.fixture
async def kernel(tmp_path, clock):
    return Kernel(Home(tmp_path), clock)


@pytest.fixture
async def supervisor(kernel):
    supervisor = Supervisor(kernel)
    yield supervisor
    await supervisor.apply([])


async def test_a_passing_error_is_retried_with_back_off(kernel, supervisor, clock):
    tries = []

    async def setup(scope):
        tries.append(clock.monotonic())
        scope.add_entity(Plug("Lamp"))
        if len(tries) < 4:
            raise NotReady("The lamp is unplugged.", "Plug it in.")

    await supervisor.apply([Plan("lamp", None, setup, title="Lamp")])
    assert kernel.states.get("switch.lamp") is None
    assert kernel.states.get("integration.lamp").state == "retrying"
    assert [(n.message, n.cure) for n in kernel.notices] == [
        ("The lamp is unplugged.", "Plug it in.")
    ]
    await clock.advance(10)
    assert [time - tries[0] for time in tries] == [0, 0.5, 1.5, 3.5]
    assert kernel.states.get("integration.lamp").state == "running"
    assert kernel.states.get("switch.lamp").state == "off"
    assert not list(kernel.notices)


async def test_a_wrong_setting_waits_for_a_reload(supervisor, clock):
    tries = []

    async def setup(scope):
        tries.append(scope)
        raise BadSetting("Wrong password.")

    await supervisor.apply([Plan("lamp", None, setup)])
    await clock.advance(3600)
    assert (len(tries), supervisor.get("lamp").status) == (1, Status.FAILED)
    await supervisor.apply([Plan("lamp", None, setup)])
    assert len(tries) == 2


@pytest.mark.crashes
async def test_a_crashed_task_restarts_only_its_instance(supervisor, clock):
    starts = []

    async def crash():
        await clock.sleep(5)
        raise KeyError("oops")

    async def setup(scope):
        starts.append(scope.id)
        if starts.count("a") == 1 and scope.id == "a":
            scope.spawn(crash())

    await supervisor.apply([Plan("lamp", "a", setup), Plan("lamp", "b", setup)])
    await clock.advance(60)
    assert starts == ["a", "b", "a"]


async def test_dependants_wait_for_their_port_and_stop_first(supervisor):
    log = []

    async def provider(scope):
        scope.provide(Power, Power())
        scope.defer(lambda: log.append("provider stops"))

    async def dependant(scope):
        scope.require(Power)
        log.append("dependant starts")
        scope.defer(lambda: log.append("dependant stops"))

    needs = Plan("lamp", None, dependant)
    await supervisor.apply([needs])
    assert supervisor.get("lamp").status is Status.WAITING
    await supervisor.apply([needs, Plan("mains", None, provider, 1)])
    await supervisor.apply([needs, Plan("mains", None, provider, 2)])
    assert log == ["dependant starts", "dependant stops", "provider stops", "dependant starts"]


async def test_one_task_enters_and_leaves_after_the_others_have_ended(supervisor):
    log = []

    class Link:
        async def __aenter__(self):
            self.task = asyncio.current_task()

        async def __aexit__(self, *_):
            log.append(("left", asyncio.current_task() is self.task))

    async def listen():
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            log.append("task ended")

    async def setup(scope):
        await scope.enter(Link())
        scope.child().spawn(listen())

    await supervisor.apply([Plan("robot", None, setup)])
    await supervisor.apply([])
    assert log == ["task ended", ("left", True)]


async def test_a_call_waits_for_an_instance_that_is_still_loading(kernel, supervisor):
    go, calls = asyncio.Event(), []

    async def setup(scope):
        await go.wait()
        scope.add_action(Action("slow.ping", calls.append, risk=Risk.READ))

    applying = asyncio.create_task(supervisor.apply([Plan("slow", None, setup)]))
    await kernel.clock.settle()
    call = asyncio.create_task(kernel.actions.call("slow.ping", {}, kernel.home.owner.caller("t")))
    await kernel.clock.settle()
    go.set()
    await asyncio.gather(applying, call)
    assert len(calls) == 1


async def test_a_set_up_that_hangs_is_given_up_and_tried_again(supervisor, clock):
    tries = []

    async def setup(scope):
        tries.append(scope)
        if len(tries) == 1:
            await asyncio.Event().wait()

    applying = asyncio.create_task(supervisor.apply([Plan("slow", None, setup)]))
    await clock.advance(121)
    await applying
    assert (len(tries), supervisor.get("slow").status) == (2, Status.RUNNING)


async def test_a_reload_restarts_only_what_changed(start_hub):
    code = """
        SCHEMA = Fields({"colour": str})
        async def setup(scope, config):
            scope.events.fire("started", {"id": scope.id})
    """
    files = local_integration("lamps", code, "instances: keyed")
    hub = await start_hub("lamps: {a: {colour: red}, b: {colour: red}}", files)
    started = hub.record_events("started")
    assert await hub.reload("# moved down\nlamps: {a: {colour: red}, b: {colour: blue}, c: }") == []
    assert [event.data["id"] for event in started] == ["b", "c"]
