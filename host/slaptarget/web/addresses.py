"""This computer's addresses, in the order in which a phone is likely to reach them."""

import subprocess
import sys
from functools import lru_cache
from pathlib import Path

import ifaddr

_TUNNELS = ("tun", "tap", "wg", "wireguard", "tailscale", "vpn", "ppp", "ipsec")
_BRIDGES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual")
_NETSTAT_S = 2.0


def lan_addresses() -> list[str]:
    """The default route leads to the router, which the phones share, unless a VPN has taken it."""
    found = tuple(
        (adapter.nice_name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    )
    routes = _linux_default_routes() if sys.platform == "linux" else _default_routes(found)

    def unlikelihood(candidate: tuple[str, str]) -> tuple[bool, int, bool, bool]:
        name, ip = candidate
        return (
            any(word in name.lower() for word in _TUNNELS),
            min(
                (at for at, route in enumerate(routes) if name in route or ip in route), default=99
            ),
            any(word in name.lower() for word in _BRIDGES),
            not ip.startswith("192.168."),
        )

    return [ip for _, ip in sorted(found, key=unlikelihood)]


def _linux_default_routes() -> list[list[str]]:
    """The words of each, the preferred one first. One of them is its adapter's name."""
    try:
        rows = [line.split() for line in Path("/proc/net/route").read_text("utf-8").splitlines()]
    except OSError:
        return []
    return [row for row in rows if row[1] == row[7] == "00000000"]  # destination and mask


@lru_cache(maxsize=1)
def _default_routes(_adapters: object) -> list[list[str]]:
    """On macOS and Windows. It starts a program, so it is run only when the adapters change."""
    try:
        table = subprocess.run(["netstat", "-rn"], capture_output=True, timeout=_NETSTAT_S).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    rows = [line.split() for line in table.decode("ascii", "replace").splitlines()]
    on_windows = [row for row in rows if row[:2] == ["0.0.0.0"] * 2 and row[-1].isdecimal()]
    on_macos = [row for row in rows if row[:1] == ["default"]]
    return on_macos or sorted(on_windows, key=lambda row: int(row[-1]))  # by metric
