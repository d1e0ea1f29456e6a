"""Chats written out as each app would, for tests that read them back."""

import csv
import io
import json
from datetime import datetime, timedelta

from hypothesis import strategies as st

LRM = "\u200e"
START = datetime(2025, 3, 14, 0, 20)


def _digits(text, zero):
    return text.translate({48 + n: ord(zero) + n for n in range(10)})


def _period(time, morning, afternoon):
    return morning if time.hour < 12 else afternoon


STAMPS = {
    "india": lambda t: f"{t:%d/%m/%y, %-I:%M}\u202f{t:%P}",
    "usa": lambda t: f"{t:%-m/%-d/%y, %-I:%M %p}",
    "germany": lambda t: f"{t:%d.%m.%y, %H:%M}",
    "sweden": lambda t: f"{t:%Y-%m-%d %H:%M}",
    "finland": lambda t: f"{t:%-d.%-m.%Y klo %-H.%M}",
    "bulgaria": lambda t: f"{t:%-d.%m.%y}\u202f\u0433., {t:%-H:%M} ч.",
    "quebec": lambda t: f"{t:%Y-%m-%d, %H h %M}",
    "vietnam": lambda t: f"{t:%H:%M, %d/%m/%Y}",
    "korea": lambda t: f"{t:%Y. %-m. %-d.} {_period(t, '오전', '오후')} {t:%-I:%M}",
    "turkey": lambda t: f"{t:%-d.%m.%Y} {_period(t, 'ÖÖ', 'ÖS')} {t:%-I:%M}",
    "brazil": lambda t: f"{t:%d/%m/%Y %-I:%M} da {_period(t, 'madrugada', 'tarde')}",
    "japan": lambda t: f"{t:%y/%m/%d} {_period(t, '午前', '午後')}{t:%-I:%M}",
    "nepal": lambda t: _digits(f"{t:%-d/%-m/%y, %-I:%M %p}", "\u0966"),
    "egypt": lambda t: _digits(
        f"{t:%-d}\u200f/{t:%-m}\u200f/{t:%Y}، {t:%-I:%M} {_period(t, 'ص', 'م')}", "\u0660"
    ),
}


def timed(turns, step=timedelta(hours=7, minutes=1)):
    return [(START + number * step, *turn) for number, turn in enumerate(turns)]


def android(messages, stamp=STAMPS["india"]):
    return "".join(f"{stamp(time)} - {name}: {text}\n" for time, name, text in messages)


def ios(messages, stamp=STAMPS["india"]):
    return "".join(f"[{stamp(time)}] {name}: {text}\r\n" for time, name, text in messages)


def telegram_chat(messages):
    return {
        "name": "Chat",
        "messages": [
            {
                "type": "message",
                "date": time.isoformat(),
                "from": name,
                "from_id": f"user{name}",
                "text": [text[:1], {"type": "bold", "text": text[1:]}],
            }
            for time, name, text in messages
        ],
    }


def telegram(messages):
    return json.dumps(telegram_chat(messages), indent=1)


def telegram_account(messages):
    chats = [{"list": [telegram_chat(part)]} for part in (messages[:1], messages[1:])]
    return json.dumps({"chats": chats[0], "left_chats": chats[1]}, ensure_ascii=False)


def discord_json(messages):
    rows = [
        {
            "type": "Default",
            "timestamp": time.isoformat(),
            "content": text,
            "author": {"id": name, "name": "handle", "nickname": name},
        }
        for time, name, text in messages
    ]
    return json.dumps({"guild": {}, "messages": rows})


def discord_csv(messages):
    rows = [("1", name, time.isoformat(), text) for time, name, text in messages]
    csv.writer(file := io.StringIO()).writerows([("AuthorID", "Author", "Date", "Content"), *rows])
    return file.getvalue()


def openai(messages):
    rows = [{"role": "user", "name": name, "content": text} for _, name, text in messages]
    return json.dumps({"messages": [{"role": "system", "content": "Be brief."}, *rows]})


def transcript(messages):
    return "".join(f"{name}: {text}\n\n" for _, name, text in messages)


_PIECES = [
    "haan",
    "ठीक",
    "🙂",
    "a: b",
    "1:30",
    " - ",
    '"',
    "<3",
    "\u2028",
    "\n\n",
    "\n21/03 - ",
    ",",
]
names = st.sampled_from(["Asha", "Dr. Dev", "आशा", "Mausi 🌸", "+91 00000 00042"])
texts = st.lists(st.sampled_from(_PIECES), max_size=5).map(lambda p: f"o, {''.join(p)}k")
chats = st.lists(st.tuples(names, texts), min_size=2, max_size=8)
