"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from corpora.chats.json_streams import iso_seconds, items, laid_out_by
from corpora.chats.members import Members
from corpora.reading import WHOLE, Reading

ACCOUNT_KEYS = frozenset({"chats", "left_chats", "personal_information", "frequent_contacts"})


def read_chat(stream: IO[bytes], prefix: str, reading: Reading) -> None:
    with laid_out_by("Telegram"):
        _read(items(stream, "messages"), prefix + WHOLE, Members(), reading)


def read_account(stream: IO[bytes], prefix: str, reading: Reading) -> None:
    members = Members()
    chats = chain.from_iterable(items(stream, f"{key}.list") for key in ("chats", "left_chats"))
    with laid_out_by("Telegram"):
        for number, chat in enumerate(chats, start=1):
            _read(chat.get("messages", ()), f"{prefix}{number}", members, reading)


def _read(messages: Iterable[Any], chat: str, members: Members, reading: Reading) -> None:
    for message in messages:
        if message["type"] != "message":
            reading.dropped["notice"] += 1
        elif "forwarded_from" in message or "via_bot" in message:
            reading.dropped["someone else's words"] += 1
        else:
            speaker = members.name(message.get("from_id"), message.get("from") or "")
            exact = message.get("date_unixtime")
            time = int(exact) if exact else iso_seconds(message.get("date", ""))
            reading.add(chat, speaker, _plain(message.get("text") or ""), time=time)


def _plain(text: str | list[Any]) -> str:
    if isinstance(text, str):
        return text
    return "".join(part if isinstance(part, str) else part["text"] for part in text)
