"""Measures the embedded MQTT broker beside Mosquitto, on loopback. Run it on a quiet machine:

    PYTHONPATH=tests python tests/benchmarks/broker.py [DEVICES]

Each device has a connection of its own. One more client subscribes to each topic, as the hub does.
"""

import asyncio
import contextlib
import getpass
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from paho.mqtt.packettypes import PacketTypes

from support.mosquitto import is_listening, program
from tonttu.kernel.process import ChildProcess
from tonttu.testing import eventually, free_port
from tonttu_integrations.mqtt.connection.stream import PacketStream
from tonttu_integrations.mqtt.embedded.logins import digest_of
from tonttu_integrations.mqtt.embedded.packets import packet

TOPICS_PER_DEVICE = 20
REPORT = b"x" * 200
ANNOUNCEMENT = b"x" * 800
STEADY_RATE, STEADY_SECONDS = 500, 10


def sized(*texts):
    return b"".join(len(text).to_bytes(2) + text for text in map(str.encode, texts))


class Client(PacketStream):
    """It only counts, so that the broker is what is measured."""

    def __init__(self):
        super().__init__(self._count, print)
        self.count = 0
        self._arrived = asyncio.Event()

    def _count(self, *_):
        self.count += 1
        self._arrived.set()

    async def gets(self, count, after):
        """The seconds from calling `after` until that many packets have come."""
        wanted, began = self.count + count, time.perf_counter()
        after()
        while self.count < wanted:
            self._arrived.clear()
            await self._arrived.wait()
        return time.perf_counter() - began

    def send(self, packet_type, body, flags=0):
        self.transport.write(packet(packet_type, body, flags))

    def publish(self, topic, payload, retain=False):
        self.send(PacketTypes.PUBLISH, sized(topic) + payload, retain)

    def subscribe(self, topics):
        self.send(PacketTypes.SUBSCRIBE, b"\0\1" + b"".join(sized(t) + b"\0" for t in topics), 2)


async def join(port):
    _, client = await asyncio.get_running_loop().create_connection(Client, "127.0.0.1", port)
    hello = sized("MQTT") + b"\4\xc2\0\0" + sized("", "bench", "bench")
    await client.gets(1, lambda: client.send(PacketTypes.CONNECT, hello))
    return client


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def memory(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB"


async def measure(pid, port, count):
    print(f"  memory, idle: {memory(pid)}")
    hub, devices = await join(port), [await join(port) for _ in range(count)]
    topics = [
        (one, f"d/{n}/{k}") for k in range(TOPICS_PER_DEVICE) for n, one in enumerate(devices)
    ]
    await hub.gets(1, lambda: hub.subscribe(topic for _, topic in topics))

    def burst():
        for device, topic in topics:
            device.publish(f"config/{topic}", ANNOUNCEMENT, retain=True)
            device.publish(topic, REPORT)

    await hub.gets(len(topics), burst)
    late = await join(port)
    seconds = await late.gets(len(topics) + 1, lambda: late.subscribe(["config/#"]))
    print(f"  replay of {len(topics):,} retained announcements: {seconds:.2f} s")

    delays, before = [], cpu_seconds(pid)
    for number in range(STEADY_RATE * STEADY_SECONDS):
        device, topic = topics[number % len(topics)]
        delays.append(await hub.gets(1, lambda d=device, t=topic: d.publish(t, REPORT, True)))
        await asyncio.sleep(1 / STEADY_RATE)
    cost = (cpu_seconds(pid) - before) / len(delays)
    median, slow = (statistics.quantiles(delays, n=100)[at] * 1000 for at in (49, 98))
    print(f"  one retained report at a time: {cost * 1e6:.0f} µs of CPU each")
    print(f"  its delay: {median:.2f} ms in the median, {slow:.2f} ms at the 99th percentile")

    seconds = await hub.gets(5 * len(topics), lambda: [d.publish(t, REPORT) for d, t in topics * 5])
    print(f"  in a burst: {5 * len(topics) / seconds:,.0f} messages a second")
    print(f"  memory, after all this: {memory(pid)}")


async def main(count):
    with tempfile.TemporaryDirectory() as folder:
        print("The embedded broker")
        port, logins = free_port(), [{"name": "bench", "digest": digest_of(b"bench")}]
        settings = {"host": "127.0.0.1", "port": port, "file": f"{folder}/db", "logins": logins}
        module = "tonttu_integrations.mqtt.embedded.server"
        async with ChildProcess("The broker", module, settings) as child:
            await child.receive()
            await measure(child.process.pid, port, count)

        print("Mosquitto")
        port, file = free_port(), Path(folder, "mosquitto.conf")
        file.write_text(
            f"user {getpass.getuser()}\nlistener {port} 127.0.0.1\nallow_anonymous true\n"
            "set_tcp_nodelay true\nmax_queued_messages 0\nlog_dest none\n"
        )
        process = await asyncio.create_subprocess_exec(program("mosquitto"), "-c", file)
        with contextlib.ExitStack() as stack:
            stack.callback(process.terminate)
            await eventually(lambda: is_listening(port))
            await measure(process.pid, port, count)
        await process.wait()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if len(sys.argv) > 1 else 500))
