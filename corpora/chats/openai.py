"""JSON lines that each hold a list of `messages`, as for fine-tuning OpenAI's models."""

from typing import Any

from corpora import json_lines
from corpora.chats.json_streams import laid_out_by
from corpora.reading import Reading

_UNSPOKEN = ("system", "developer", "tool", "function")


def read(lines: list[str], prefix: str, reading: Reading) -> None:
    for number, fields in json_lines.objects(lines):
        with laid_out_by(f"OpenAI (line {number})"):
            messages: Any = fields["messages"]
            for message in messages:
                if message["role"].lower() in _UNSPOKEN:
                    reading.dropped["an instruction or a tool's output"] += 1
                    continue
                speaker, text = (
                    json_lines.text(value, f"line {number}: a message")
                    for value in (message.get("name") or message["role"], _plain(message))
                )
                reading.add(f"{prefix}{number}", speaker, text)


def _plain(message: dict[str, Any]) -> object:
    if not isinstance(content := message.get("content"), list):
        return content
    return "\n".join(part["text"] for part in content if part.get("text"))
