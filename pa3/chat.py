"""`pa3 chat`: talking to a model in the terminal."""

import shlex
import sys
from contextlib import suppress
from itertools import cycle, islice

from corpora.errors import Pa3Error, suggest
from models.bot import Bot
from models.messages import MAX_TURNS, find_speaker, find_trait
from pa3 import console

HELP = """\
/as NAME          who replies
/me NAME          who you are
/trait [LABEL]    reply with this trait, or with the model's own choice
/talk A B [N]     let two of them talk for N turns (6); quote names with spaces
/reset            forget the conversation
/quit"""
_TALK_TURNS = "6"
_STRANGER = "Friend"


class Chat:
    def __init__(self, bot: Bot, speaker: str | None, me: str | None, seed: int | None) -> None:
        self.bot, self.seed = bot, seed
        self.speaker = find_speaker(speaker or bot.speakers[0], bot.speakers)
        self.me, self.trait = me, ""
        self.turns: list[dict[str, str]] = []

    @property
    def user(self) -> str:
        """By default the other person that the model knows best."""
        return self.me or next((s for s in self.bot.speakers if s != self.speaker), _STRANGER)

    def run(self) -> None:
        console.note(f"{self.speaker} replies to you as {self.user}. /help lists the commands.")
        with suppress(EOFError, KeyboardInterrupt):
            while (line := self._read()) != "/quit":
                try:
                    self._handle(line)
                except Pa3Error as error:
                    console.note(str(error))

    def _read(self) -> str:
        prompt = console.printable(f"{self.user}: ") if sys.stdin.isatty() else ""
        return input(prompt).encode(errors="replace").decode().strip()

    def _handle(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        match command, rest.strip():
            case "", _:
                pass
            case "/as", name if name:
                self.speaker = find_speaker(name.strip("\"'"), self.bot.speakers)
            case "/me", name if name:
                self.me = name.strip("\"'")
            case "/trait", label:
                self.trait = label and find_trait(label, self.bot.traits)
            case "/talk", words:
                self._talk(words)
            case "/reset", _:
                self.turns.clear()
            case _ if command.startswith("/"):
                console.note(f"{HELP}\n{suggest('', self.bot.speakers)}")
            case _:
                self._reply(self.speaker, [{"speaker": self.user, "text": line}])

    def _talk(self, words: str) -> None:
        try:
            first, second, *count = shlex.split(words)
            (turns,) = map(int, count or [_TALK_TURNS])
        except ValueError:
            raise Pa3Error('write two names and perhaps a number: /talk Asha "Dev K" 6') from None
        pair = [find_speaker(name, self.bot.speakers) for name in (first, second)]
        for speaker in islice(cycle(pair), max(0, min(turns, MAX_TURNS))):
            self._reply(speaker, [] if self.turns else [{"speaker": pair[1], "text": "hi"}])

    def _reply(self, speaker: str, said: list[dict[str, str]]) -> None:
        turns = [*self.turns, *said][-MAX_TURNS:]
        seed = None if self.seed is None else self.seed + len(turns)
        pieces = self.bot.stream(turns, speaker, trait=self.trait or None, seed=seed)
        self.turns = [*turns, {"speaker": speaker, "text": console.stream(f"{speaker}: ", pieces)}]
