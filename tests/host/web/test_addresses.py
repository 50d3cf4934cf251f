"""Which address goes in the QR code. The adapters and the routing tables are made up."""

from types import SimpleNamespace as Made
from unittest.mock import Mock

import pytest

from slaptarget.web import addresses

WIFI, CABLE, VPN, GUESTS = "10.0.0.5", "192.168.50.1", "192.168.9.2", "192.168.122.1"
LINUX = """0.0.0.0/1 via 192.168.50.254 dev eth0
default via 192.168.9.1 dev tun0 proto static metric 50
default via 10.0.0.1 dev wlan0 proto dhcp src 10.0.0.5 metric 600
192.168.50.0/24 dev eth0 proto kernel scope link src 192.168.50.1 metric 100
"""
MACOS = """Routing tables

Internet:
Destination  Gateway   Flags  Netif Expire
default      link#22   UCSg   utun3
default      10.0.0.1  UGScg  en1
192.168.50   link#4    UCS    en0
"""
WINDOWS = f"""Itinéraires actifs :
Destination réseau  Masque réseau  Adr. passerelle  Adr. interface  Métrique
  0.0.0.0  0.0.0.0  192.168.50.254  {CABLE}  281
  0.0.0.0  0.0.0.0  10.0.0.1  {WIFI}  35
  0.0.0.0  0.0.0.0  On-link  {VPN}  1
Itinéraires persistants :
  0.0.0.0  0.0.0.0  192.168.50.254  Par défaut
"""


@pytest.mark.parametrize(
    ("platform", "table", "names"),
    [
        ("linux", LINUX, ("tun0", "virbr0", "eth0", "wlan0")),
        ("darwin", MACOS, ("utun3", "bridge100", "en0", "en1")),
        ("win32", WINDOWS, ("WireGuard Tunnel", "VirtualBox Host-Only", "Realtek GbE", "Wi-Fi 6")),
    ],
    ids=["linux", "macos", "windows"],
)
def test_the_default_route_comes_first_unless_it_is_a_vpn(monkeypatch, platform, table, names):
    pairs = [("lo", "127.0.0.1"), *zip(names, (VPN, GUESTS, CABLE, WIFI), strict=True)]
    adapters = [Made(nice_name=name, ips=[Made(ip=ip)]) for name, ip in pairs]
    netstat = Mock(return_value=Made(stdout=table.encode("cp850")))
    monkeypatch.setattr(addresses, "sys", Made(platform=platform, maxsize=99))
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses.subprocess, "run", netstat)
    for _ in range(2):
        assert addresses.lan_addresses() == [WIFI, CABLE, GUESTS, VPN]
    assert netstat.call_count == 1
