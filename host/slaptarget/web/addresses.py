"""This computer's addresses, in the order in which a phone is likely to reach them."""

import subprocess
import sys
from functools import lru_cache

import ifaddr

_TUNNELS = ("tun", "tap", "wg", "wireguard", "tailscale", "vpn", "ppp", "ipsec")
_BRIDGES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual")


def lan_addresses() -> list[str]:
    """The default route leads to the router, which the phones share, unless a VPN has taken it."""
    found = tuple(
        (adapter.nice_name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    )

    def unlikelihood(candidate: tuple[str, str]) -> tuple[bool, int, bool, bool]:
        name, ip = candidate
        routes = enumerate(_default_routes(found))
        return (
            any(word in name.lower() for word in _TUNNELS),
            next((at for at, route in routes if name in route or ip in route), sys.maxsize),
            any(word in name.lower() for word in _BRIDGES),
            not ip.startswith("192.168."),
        )

    return [ip for _, ip in sorted(found, key=unlikelihood)]


@lru_cache(maxsize=1)
def _default_routes(_adapters: object) -> list[list[str]]:
    """The words of each, the preferred one first. They are read again when the adapters change."""
    command = ["ip", "route"] if sys.platform == "linux" else ["netstat", "-rn"]
    try:
        table = subprocess.run(command, capture_output=True, timeout=2).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    rows = [line.split() for line in table.decode("ascii", "replace").splitlines()]
    on_windows = [row for row in rows if row[:2] == ["0.0.0.0"] * 2 and row[-1].isdecimal()]
    on_unix = [row for row in rows if row[:1] == ["default"]]
    return on_unix or sorted(on_windows, key=lambda row: int(row[-1]))  # by metric
