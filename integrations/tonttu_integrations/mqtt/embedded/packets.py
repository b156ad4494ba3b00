"""The packets that a broker reads and writes, in MQTT 3.1, 3.1.1 and 5."""

import math
import time
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties, VariableByteIntegers

from ..connection.stream import read_length
from ..topics import topic_name

MAX_PROPERTIES = 16 << 10

_PROTOCOLS = ((b"MQIsdp", 3), (b"MQTT", 4), (b"MQTT", 5))
_PASSED_ON = (
    *("PayloadFormatIndicator", "ContentType", "ResponseTopic"),
    *("CorrelationData", "UserProperty"),
)
_MESSAGE_EXPIRY = b"\x02"


class Reason(IntEnum):
    """As MQTT 5 numbers them."""

    SUCCESS = 0
    BAD_VERSION = 0x84
    BAD_LOGIN = 0x86
    NOT_ALLOWED = 0x87
    BAD_FILTER = 0x8F
    OVER_QUOTA = 0x97


_OLD_CONNACK_CODES = {
    Reason.SUCCESS: 0,
    Reason.BAD_VERSION: 1,
    Reason.OVER_QUOTA: 3,
    Reason.BAD_LOGIN: 4,
}


class UnknownVersion(ValueError):
    """The client speaks some other MQTT."""


@dataclass(frozen=True, slots=True)
class Message:
    topic: str
    payload: bytes
    qos: int = 0
    retain: bool = False
    properties: bytes = b""
    """Those of MQTT 5 that go on to its subscribers, encoded."""
    expires: float | None = None

    @property
    def size(self) -> int:
        return len(self.topic) + len(self.payload) + len(self.properties)

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()


@dataclass(frozen=True, slots=True)
class Hello:
    """A CONNECT packet."""

    is_v5: bool
    client_id: str
    is_clean: bool
    keepalive: int
    will: Message | None
    username: str
    password: bytes
    session_seconds: float
    """How long its session should outlast the connection."""
    receive_maximum: int
    max_packet: float


class Reader:
    """The fields of one packet, in turn. A malformed one raises."""

    __slots__ = ("_at", "_packet", "is_v5")

    def __init__(self, packet: bytes, start: int, is_v5: bool) -> None:
        self._packet = packet
        self._at = start
        self.is_v5 = is_v5

    @property
    def has_more(self) -> bool:
        return self._at < len(self._packet)

    def take(self, count: int) -> bytes:
        start, self._at = self._at, self._at + count
        if self._at > len(self._packet):
            raise ValueError("a packet ends too soon")
        return self._packet[start : self._at]

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size))

    def data(self) -> bytes:
        return self.take(self.number(2))

    def text(self) -> str:
        return self.data().decode()

    def rest(self) -> bytes:
        return self.take(len(self._packet) - self._at)

    def properties(self, packet_type: int) -> Any:
        """None if there are none."""
        if not self.is_v5:
            return None
        length, start = read_length(self._packet, self._at)
        if length > MAX_PROPERTIES:
            raise ValueError(f"properties can have {MAX_PROPERTIES >> 10} KiB at most")
        encoded = self.take(start + length - self._at)
        return Properties(packet_type).unpack(encoded)[0] if length else None


def read_hello(reader: Reader) -> Hello:
    name, version = reader.data(), reader.number(1)
    if (name, version & 0x7F) not in _PROTOCOLS:  # Mosquitto's bridges set the top bit
        raise UnknownVersion
    reader.is_v5 = version & 0x7F == 5
    flags, keepalive = reader.number(1), reader.number(2)
    wishes = reader.properties(PacketTypes.CONNECT)
    client_id, is_clean, will = reader.text(), bool(flags & 0x02), None
    if flags & 0x04:
        properties = _passed_on(reader.properties(PacketTypes.WILLMESSAGE))
        topic, payload = topic_name(reader.text()), reader.data()
        will = Message(topic, payload, flags >> 3 & 3, bool(flags & 0x20), properties)
    lasting = 0 if reader.is_v5 or is_clean else math.inf
    return Hello(
        reader.is_v5,
        client_id,
        is_clean,
        keepalive,
        will,
        username=reader.text() if flags & 0x80 else "",
        password=reader.data() if flags & 0x40 else b"",
        session_seconds=getattr(wishes, "SessionExpiryInterval", lasting),
        receive_maximum=getattr(wishes, "ReceiveMaximum", 0xFFFF),
        max_packet=getattr(wishes, "MaximumPacketSize", math.inf),
    )


def read_publish(reader: Reader, flags: int) -> tuple[Message, int]:
    """With its packet id, which is 0 at QoS 0."""
    qos, retain = flags >> 1 & 3, bool(flags & 1)
    if qos == 3:
        raise ValueError("there is no QoS 3")
    topic, packet_id = topic_name(reader.text()), reader.number(2) if qos else 0
    given = reader.properties(PacketTypes.PUBLISH)
    seconds = getattr(given, "MessageExpiryInterval", None)
    expires = time.time() + seconds if seconds else None
    return Message(topic, reader.rest(), qos, retain, _passed_on(given), expires), packet_id


def _passed_on(given: Any) -> bytes:
    if given is None:
        return b""
    encoded = encode_properties(
        PacketTypes.PUBLISH,
        **{key: getattr(given, key) for key in _PASSED_ON if hasattr(given, key)},
    )
    return encoded[read_length(encoded, 0)[1] :]


def encode_properties(packet_type: int, **given: Any) -> bytes:
    properties = Properties(packet_type)
    for key, value in given.items():
        setattr(properties, key, value)
    return bytes(properties.pack())


def _sized(data: bytes) -> bytes:
    length: bytes = VariableByteIntegers.encode(len(data))
    return length + data


def packet(packet_type: int, body: bytes = b"", flags: int = 0) -> bytes:
    return bytes((packet_type << 4 | flags,)) + _sized(body)


def connack(is_v5: bool, reason: Reason, is_resumed: bool = False, **offer: Any) -> bytes:
    if not is_v5:
        return packet(PacketTypes.CONNACK, bytes((is_resumed, _OLD_CONNACK_CODES[reason])))
    properties = encode_properties(PacketTypes.CONNACK, **offer)
    return packet(PacketTypes.CONNACK, bytes((is_resumed, reason)) + properties)


def publish(message: Message, is_v5: bool, retain: bool, packet_id: int, is_repeat: bool) -> bytes:
    """With a packet id it goes at QoS 1, and without one at QoS 0."""
    topic = message.topic.encode()
    head = len(topic).to_bytes(2) + topic + (packet_id.to_bytes(2) if packet_id else b"")
    if is_v5:
        properties = message.properties
        if message.expires is not None:
            seconds = min(max(math.ceil(message.expires - time.time()), 1), 2**32 - 1)
            properties += _MESSAGE_EXPIRY + seconds.to_bytes(4)
        head += _sized(properties)
    flags = is_repeat << 3 | bool(packet_id) << 1 | retain
    return packet(PacketTypes.PUBLISH, head + message.payload, flags)
