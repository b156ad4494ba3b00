"""Keeps a request whose address a stranger chose away from the hub and its network."""

import asyncio
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import aiohttp
import ifaddr

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Older Pythons take most of this block for global.
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")


class PrivateAddress(PermissionError):
    """An `OSError`, so that the connector goes on to the name's next address."""


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


def destination(host: str) -> Address:
    """Where packets end up: some IPv6 addresses are a wrapping round an IPv4 one."""
    address = ip_address(host)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


async def guarded_connector(allowed: Sequence[Network]) -> aiohttp.TCPConnector:
    """It judges each socket's own address, so no redirect, spelling or DNS answer gets round it."""
    attached = await asyncio.to_thread(_attached_networks)

    def open_socket(peer: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, (host, *_) = peer
        address = destination(host)
        is_outside = is_public(address) and not any(address in one for one in attached)
        if not (is_outside or any(address in one for one in allowed)):
            # The same words for each address, or the connector merges them into a plain OSError.
            raise PrivateAddress("a private address")
        return socket.socket(family, kind, protocol)

    return aiohttp.TCPConnector(socket_factory=open_socket)


def _attached_networks() -> list[Network]:
    """With IPv6, the devices of a home have addresses that look public."""
    return [
        ip_network((one.ip if isinstance(one.ip, str) else one.ip[0], one.network_prefix), False)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
    ]
