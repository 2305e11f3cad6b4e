"""Which hosts are this computer."""

import ipaddress


def is_loopback(host: str) -> bool:
    """No name is looked up: a stranger's name may lead to this machine."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
