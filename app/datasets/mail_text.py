"""The text of a mail as its reader sees it, and the stems of its words."""

import re
from email import message_from_string
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from functools import lru_cache

from algorithms.text import marks_of, normalise, words_of

MOST_CHARACTERS = 100_000
"""A mail is read up to here."""
HEADERS = re.compile(r"(?i)from \S+ +\w{3} \w{3} |[a-z][\w-]{0,60}: ")
ROUTING = ("from", "to", "received", "content-type", "message-id")


def readable(raw: str) -> str:
    """Of a whole mail with its headers, the subject and the decoded text parts. Any other text stays as it is."""
    raw = raw[:MOST_CHARACTERS].lstrip()
    if not HEADERS.match(raw):
        return raw
    try:
        message = message_from_string(raw)
        if not any(name in message for name in ROUTING):
            return raw
        subject = "".join(_decoded(*piece) for piece in decode_header(str(message.get("subject", ""))[:1000]))
        parts = [part for part in message.walk() if part.get_content_maintype() == "text"]
        # A mail that promises parts and has none still has a body.
        return "\n".join([subject, *map(_body, parts or [message] * (not message.is_multipart()))])
    except (HeaderParseError, RecursionError, ValueError):
        return raw


def _body(part: Message) -> str:
    encoded = str(part.get("content-transfer-encoding", "")).lower() in ("base64", "quoted-printable")
    content = part.get_payload(decode=True) if encoded else part.get_payload()
    return _decoded(content, part.get_content_charset()) if isinstance(content, str | bytes) else ""


def _decoded(content: str | bytes, charset: str | None) -> str:
    if isinstance(content, str):
        return content
    try:
        return content.decode(charset or "utf-8")
    except (LookupError, ValueError):
        return content.decode("latin-1")


def tokens_of(raw: str) -> set[str]:
    """The different words, placeholders and marks of a mail."""
    text = readable(raw)
    return {*words_of(normalise(text)), *marks_of(text)}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """By Porter's rules, as in the course. A stemmer holds its word as it works, so threads cannot share one."""
    from snowballstemmer.porter_stemmer import PorterStemmer

    return word if word.startswith("[") or len(word) < 3 else str(PorterStemmer().stemWord(word))
