"""One client's connection to the embedded broker."""

import asyncio
import math
import time

import voluptuous as vol
from paho.mqtt.packettypes import PacketTypes

from ..connection.stream import MAX_PACKET, PacketStream
from ..topics import topic_filter
from . import packets
from .exchange import MAX_SEATS, Exchange
from .packets import Hello, Message, Reader, Reason
from .seats import Seat, Wish

HELLO_SECONDS = 10.0
MAX_HELLO = 128 << 10
"""All that a client may make the broker hold before it has logged in."""
MAX_UNACKNOWLEDGED = 100
BYTES_PER_TURN = 64 << 10

_OLD_SUBSCRIBE_FAILURE = 0x80
_REPLAY_ALWAYS, _REPLAY_IF_NEW = 0, 1


class Visit(PacketStream):
    _hello: Hello

    def __init__(self, exchange: Exchange, visits: "set[Visit]") -> None:
        super().__init__(self._handle, self._refuse_oversized)
        self.max_packet = MAX_HELLO
        self.deadline = time.monotonic() + HELLO_SECONDS
        """When it will have been silent for too long."""
        self._exchange = exchange
        self._visits = visits
        self._seat: Seat | None = None
        self._will: Message | None = None
        self._is_awake = self._is_congested = False

    # Its life

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._visits.add(self)
        if len(self._visits) > 2 * MAX_SEATS:
            self.discard()

    def finish(self) -> None:
        super().finish()
        self._visits.discard(self)
        self.transport.abort()
        if seat := self._seat:
            self._seat = None
            self._exchange.leave(seat, self._hello.session_seconds)
            if self._will:
                self._exchange.publish(seat, self._will)

    def send_away(self, cause: str) -> None:
        if seat := self._seat:
            name = seat.rights.login.name
            problem = f"A client with the MQTT login '{name}' was disconnected: {cause}."
            self._exchange.warn(f"dropped:{name}", problem, "")
        self.discard()

    def _refuse_oversized(self, _size: int) -> None:
        self.send_away(f"it sent a packet of over {MAX_PACKET >> 20} MiB")

    # What it is sent

    def pause_writing(self) -> None:
        self._is_congested = True

    def resume_writing(self) -> None:
        self._is_congested = False
        self.wake()

    def wake(self) -> None:
        """Send what is waiting, once this turn of the loop has added all that it has."""
        if not (self._is_awake or self._is_congested):
            self._is_awake = True
            asyncio.get_running_loop().call_soon(self._send_waiting)

    def _send_waiting(self) -> None:
        self._is_awake = False
        if (seat := self._seat) is None:
            return
        hello, batch = self._hello, bytearray()
        window = min(hello.receive_maximum, MAX_UNACKNOWLEDGED)
        while len(batch) < BYTES_PER_TURN and (taken := seat.take(window)):
            (message, _, retain, repeated_id), packet_id = taken
            packet = packets.publish(message, hello.is_v5, retain, packet_id, bool(repeated_id))
            if message.has_expired or len(packet) > hello.max_packet:
                seat.unacknowledged.pop(packet_id, None)
            else:
                batch += packet
        self._write(batch)
        if len(batch) >= BYTES_PER_TURN:
            self.wake()

    def _write(self, data: bytes | bytearray) -> None:
        if self.transport.is_closing():
            return
        self.transport.write(data)
        if self._is_congested and self.transport.get_write_buffer_size() > 2 * MAX_PACKET:
            self.send_away("it does not read its answers")

    def _answer(self, packet_type: int, packet_id: int, more: bytes = b"") -> None:
        self._write(packets.packet(packet_type, packet_id.to_bytes(2) + more))

    # What it says

    def _handle(self, packet: bytes, start: int) -> None:
        packet_type, seat = packet[0] >> 4, self._seat
        try:
            if seat is not None:
                reader = Reader(packet, start, self._hello.is_v5)
                self._serve(seat, packet_type, packet[0] & 0x0F, reader)
            elif packet_type == PacketTypes.CONNECT:
                self._greet(packets.read_hello(Reader(packet, start, False)))
            else:
                self.discard()
        except packets.UnknownVersion:
            self._write(packets.connack(False, Reason.BAD_VERSION))
            self.discard()
        except vol.Invalid as error:
            self.send_away(error.msg)
        except Exception as error:  # paho's decoding raises whatever the bytes lead it to
            self.send_away(f"what it sent is not MQTT ({str(error)[:100]})")
        if self._seat is not None:
            self.deadline = time.monotonic() + (1.5 * self._hello.keepalive or math.inf)

    def _greet(self, hello: Hello) -> None:
        admission = self._exchange.admit(hello)
        if isinstance(admission, Reason):
            self._refuse(hello, admission)
            return
        seat, is_resumed = admission
        self._hello, self._will, self._seat, seat.visit = hello, hello.will, seat, self
        self.max_packet = MAX_PACKET
        offer = {
            "MaximumPacketSize": MAX_PACKET,
            "SubscriptionIdentifierAvailable": 0,
            "SharedSubscriptionAvailable": 0,
            **({} if hello.client_id else {"AssignedClientIdentifier": seat.key[1]}),
        }
        self._write(packets.connack(hello.is_v5, Reason.SUCCESS, is_resumed, **offer))
        self.wake()

    def _refuse(self, hello: Hello, reason: Reason) -> None:
        address = (self.transport.get_extra_info("peername") or ["somewhere"])[0]
        cause, cure = "its login is wrong", "Give it one from 'tonttu mqtt create NAME'."
        if reason is Reason.OVER_QUOTA:
            cause, cure = f"there are already {MAX_SEATS:,}", "Move to Mosquitto."
        elif not hello.username:
            cause = "it gave no login"
        self._exchange.warn("refused", f"An MQTT client at {address} was refused: {cause}.", cure)
        self._write(packets.connack(hello.is_v5, reason))
        self.discard()

    def _serve(self, seat: Seat, packet_type: int, flags: int, reader: Reader) -> None:
        match packet_type:
            case PacketTypes.PUBLISH:
                self._publish(seat, *packets.read_publish(reader, flags))
            case PacketTypes.PUBACK:
                seat.unacknowledged.pop(reader.number(2), None)
                self.wake()
            case PacketTypes.PUBREL:
                packet_id = reader.number(2)
                seat.unreleased.discard(packet_id)
                self._answer(PacketTypes.PUBCOMP, packet_id)
            case PacketTypes.SUBSCRIBE:
                self._subscribe(seat, reader)
            case PacketTypes.UNSUBSCRIBE:
                self._unsubscribe(seat, reader)
            case PacketTypes.PINGREQ:
                self._write(packets.packet(PacketTypes.PINGRESP))
            case PacketTypes.DISCONNECT:
                if not reader.has_more or reader.number(1) == Reason.SUCCESS:
                    self._will = None
                self.discard()
            case _:
                raise ValueError(f"a packet of type {packet_type} has no place here")

    def _publish(self, seat: Seat, message: Message, packet_id: int) -> None:
        is_repeat = message.qos == 2 and packet_id in seat.unreleased
        reason = Reason.SUCCESS if is_repeat else self._exchange.publish(seat, message)
        if message.qos:
            failure = bytes((reason,)) if reason and self._hello.is_v5 else b""
            if message.qos == 2 and not failure:
                seat.unreleased.add(packet_id)
            answer = PacketTypes.PUBACK if message.qos == 1 else PacketTypes.PUBREC
            self._answer(answer, packet_id, failure)

    def _subscribe(self, seat: Seat, reader: Reader) -> None:
        packet_id, codes = reader.number(2), bytearray()
        reader.properties(PacketTypes.SUBSCRIBE)
        while reader.has_more:
            code = self._add_filter(seat, reader.text(), reader.number(1))
            codes.append(code if reader.is_v5 else min(code, _OLD_SUBSCRIBE_FAILURE))
        no_properties = b"\0" if reader.is_v5 else b""
        self._answer(PacketTypes.SUBACK, packet_id, no_properties + codes)

    def _add_filter(self, seat: Seat, topic: str, options: int) -> int:
        """The QoS that is granted, or a reason. Nothing goes out at QoS 2."""
        try:
            topic_filter(topic)
        except vol.Invalid:
            return Reason.BAD_FILTER
        wish = Wish(min(options & 3, 1), bool(options & 4), bool(options & 8))
        replay, is_new = options >> 4 & 3, topic not in seat.filters
        if seat is not self._seat or not self._exchange.subscribe(seat, topic, wish):
            return Reason.OVER_QUOTA
        if replay == _REPLAY_ALWAYS or (replay == _REPLAY_IF_NEW and is_new):
            self._exchange.replay(seat, topic, wish.qos)
        return wish.qos

    def _unsubscribe(self, seat: Seat, reader: Reader) -> None:
        packet_id, count = reader.number(2), 0
        reader.properties(PacketTypes.UNSUBSCRIBE)
        while reader.has_more:
            self._exchange.unsubscribe(seat, reader.text())
            count += 1
        self._answer(PacketTypes.UNSUBACK, packet_id, bytes(1 + count) if reader.is_v5 else b"")
