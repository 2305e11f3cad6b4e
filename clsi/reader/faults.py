"""What can go wrong with the server."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from clsi.messages import Message


class ServerFault(Exception):
    """Its `cause` never quotes the server, which might repeat an essay or a key."""

    def __init__(self, kind: str, **details: Any) -> None:
        self.cause = Message(f"reader_faults.{kind}", **details)


def told(faults: Sequence[Message]) -> Message:
    """One line: how many essays were affected, and why."""
    counts = Counter(faults).most_common()
    causes = [Message("common.aside", text=cause, aside=count) for cause, count in counts]
    return Message("reader.affected", count=len(faults), causes=causes)
