"""Who may ask: the checks that keep other sites in the user's browser away from a local server."""

import hmac
from urllib.parse import urlsplit

from werkzeug.wrappers import Request

from clsi.loopback import is_loopback


def is_local(request: Request) -> bool:
    """Whether it is addressed to this machine by name, and comes from no other site's page."""
    host = request.headers.get("Host", "")
    try:
        address = urlsplit(f"//{host}")
    except ValueError:
        return False
    is_plain = address.netloc == host and "@" not in host
    own_origin = f"http://{host}"
    return (
        is_plain
        and is_loopback(address.hostname or "")
        and request.headers.get("Origin", own_origin) == own_origin
    )


def is_secret(given: str | None, secret: str) -> bool:
    """In a time that does not tell how much of it was right."""
    return hmac.compare_digest((given or "").encode("utf-8", "replace"), secret.encode())
