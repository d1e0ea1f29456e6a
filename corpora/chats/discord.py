"""DiscordChatExporter's CSV and JSON."""

import re
from typing import IO

from corpora import delimited
from corpora.chats.json_streams import iso_seconds, items, laid_out_by
from corpora.columns import Columns
from corpora.reading import WHOLE, Reading

COLUMNS = Columns(
    {name: (name,) for name in ("authorid", "author", "date", "content")},
    required=("author", "date", "content"),
)
_TYPED = ("Default", "Reply")
# The CSV has no column for a message's type.
_NOTICE = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Left the group\."
    r"|Started a call that lasted [\d,.\s]+ minutes\.|Added .+ to the group\."
    r"|Removed .+ from the group\.|Changed the channel name(?:: .+|\.)|Changed the channel icon\."
)


def read_table(lines: list[str], prefix: str, reading: Reading) -> None:
    members = reading.members["discord table"]
    for row in delimited.records(lines, COLUMNS):
        if _NOTICE.fullmatch(row["content"]):
            reading.dropped["notice"] += 1
        else:
            # A spreadsheet rounds the long numbers, so they tell only namesakes apart.
            speaker = members.name((row.get("authorid"), row["author"]), row["author"])
            reading.add(prefix + WHOLE, speaker, row["content"], time=iso_seconds(row["date"]))


def read_json(stream: IO[bytes], prefix: str, reading: Reading) -> None:
    members = reading.members["discord"]
    with laid_out_by("DiscordChatExporter"):
        for message in items(stream, "messages"):
            if message["type"] not in _TYPED:
                reading.dropped["notice"] += 1
            elif (author := message["author"]).get("isBot"):
                reading.dropped["from a bot"] += 1
            else:
                speaker = members.name(author.get("id"), author.get("nickname") or author["name"])
                time = iso_seconds(message.get("timestamp", ""))
                reading.add(prefix + WHOLE, speaker, message["content"] or "", time=time)
