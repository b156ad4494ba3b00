"""Time, memory, processes, output and disk."""

import asyncio
import fcntl

import pytest

from tonttu.integration import ActionError
from tonttu.testing import eventually

# The lock is held for as long as any of the job's processes lives, also one that has run away.
LINGER = "exec 9> lock; flock 9; (setsid sleep 600 &); echo begun; touch ready;"


def is_gone(hub):
    with (hub.workspace / "lock").open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


async def lingering(hub):
    job = asyncio.create_task(hub.sh(f"{LINGER} sleep 600"))
    await eventually((hub.workspace / "ready").exists)
    await hub.settle()
    assert not is_gone(hub)
    return job


async def test_time(boxed, clock):
    hub = await boxed("timeout: 5", clock=clock)
    job = await lingering(hub)
    await clock.advance(5)
    result = await job
    assert (result["note"], result["stdout"]) == (
        "It was stopped, for it ran for over 5 s.",
        "begun\n",
    )
    await eventually(lambda: is_gone(hub))


@pytest.mark.parametrize("ending", ["exit", "cancel", "reload"])
async def test_no_process_outlives_its_job(boxed, ending):
    hub = await boxed()
    if ending == "exit":
        assert (await hub.sh(f"{LINGER} exit 3"))["returncode"] == 3
    elif ending == "cancel":
        job = await lingering(hub)
        job.cancel()
        await asyncio.wait([job])
    else:
        job = await lingering(hub)
        await hub.reload("")
        assert "the sandbox was closed" in (await job)["note"]
    await eventually(lambda: is_gone(hub))


async def test_memory(boxed):
    hub = await boxed("memory_mb: 48")
    result = await hub.py("print(len(b'x' * (8 << 20))); b'x' * (64 << 20)")
    assert result["stdout"] == f"{8 << 20}\n"
    assert "MemoryError" in result["stderr"]
    result = await hub.py("import os, time; os.fork(); x = b'x' * (28 << 20); time.sleep(600)")
    assert "over 48 MB of memory" in result["note"]
    result = await hub.sh("for to in /tmp /dev/shm; do head -c 20M /dev/zero > $to/a; done")
    assert result["stderr"].count("No space left") == 2


async def test_processes(boxed):
    hub = await boxed("processes: 6")
    result = await hub.py("""
import os, time
for count in range(1, 30):
    try:
        os.fork() or time.sleep(600)
    except BlockingIOError:
        break
print(count)
""")
    assert result["stdout"] == "6\n"


async def test_output(boxed):
    hub = await boxed("output_kb: 1")
    assert await hub.sh("printf '%5000s' x; printf '猫\\377' >&2") == {
        "returncode": 0,
        "note": "The output is cut at 1 kB.",
        "stderr": "猫\ufffd",
        "stdout": " " * 1024,
    }
    assert "printed over 16 MB" in (await hub.sh("yes"))["note"]


async def test_disk(boxed):
    hub = await boxed("disk_mb: 1")
    result = await hub.sh("mkdir a; head -c 3M /dev/urandom > a/1; cp a/1 a/2; sleep 600")
    assert "grew past 1 MB" in result["note"]
    assert (hub.workspace / "a/1").stat().st_size <= 1 << 20
    with pytest.raises(ActionError, match="holds over 1 MB"):
        await hub.sh("true")
    await hub.call("files.delete", {"path": "a", "recursive": True})
    assert (await hub.sh("true"))["returncode"] == 0


async def test_jobs_queue_up_to_a_bound(boxed):
    hub = await boxed()
    jobs = [asyncio.create_task(hub.sh(f"touch {n}; sleep 600")) for n in range(16)]
    await eventually(lambda: len(list(hub.workspace.glob("*"))) == 2)
    with pytest.raises(ActionError, match="busy with 16 jobs"):
        await hub.sh("true")
    jobs[0].cancel()
    await eventually(lambda: {one.name for one in hub.workspace.iterdir()} == {"0", "1", "2"})
    for job in jobs:
        job.cancel()
    await asyncio.wait(jobs)
