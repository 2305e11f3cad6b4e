"""Her bank of phrases, for comments and notes."""

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.web.book.file import Db

MOST_PHRASES = 200
LONGEST_PHRASE = 500


def phrases(db: Db) -> list[str]:
    """In the order in which she kept them, so that each stays where her hand finds it."""
    return [text for (text,) in db.execute("SELECT text FROM phrase ORDER BY id")]


def keep_phrase(db: Db, text: str) -> None:
    if len(text) > LONGEST_PHRASE:
        raise ClsiError(Message("book.long_phrase", most=LONGEST_PHRASE))
    db.execute("INSERT OR IGNORE INTO phrase (text) VALUES (?)", [text])
    if len(phrases(db)) > MOST_PHRASES:
        raise ClsiError(Message("book.many_phrases", most=MOST_PHRASES))


def drop_phrase(db: Db, text: str) -> None:
    db.execute("DELETE FROM phrase WHERE text = ?", [text])
