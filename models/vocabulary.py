"""Text to token ids and back."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Self

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from corpora.dialogue import Example
from corpora.errors import Pa3Error

_SPECIAL_TOKENS = ("<s>", "<pad>", "</s>")
_OTHER_NAMES = {
    **dict.fromkeys(("[CLS]", "<|begin_of_text|>"), "<s>"),
    **dict.fromkeys(("[SEP]", "<|endoftext|>", "<|end_of_text|>"), "</s>"),
    "[PAD]": "<pad>",
}
# GPT-2's rule, but marks stay in their word: Devanagari writes its vowels with them.
_WORD = r"'s|'t|'re|'ve|'m|'ll|'d| ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
MAX_SPEAKER_TOKENS = 12
# No token is longer than this in practice, so text further back cannot reach a prompt.
_MAX_TOKEN_CHARACTERS = 32


class Vocabulary:
    """It can spell out any bytes, so no text is lost, or cheap for being unreadable."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A typed "</s>" stays text.
        self._tokenizer = tokenizer
        self.size = tokenizer.get_vocab_size()
        added = tokenizer.get_added_tokens_decoder().items()
        self.special: dict[str, int] = {token.content: i for i, token in added if token.special}
        roles = {_OTHER_NAMES.get(token, token): i for token, i in self.special.items()}
        if "</s>" not in roles:
            raise Pa3Error("the tokeniser has no token that is known to end a text")
        self.end = roles["</s>"]
        self.pad = roles.get("<pad>", self.end)
        self.start = roles.get("<s>", self.pad)  # T5 has no start token.
        self.unspeakable = [i for i in self.special.values() if i != self.end]

    @classmethod
    def learn(cls, texts: Iterable[str], size: int) -> Self:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(_WORD), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        tokenizer.decoder = decoders.ByteLevel()
        trainer = trainers.BpeTrainer(
            vocab_size=size,
            min_frequency=3,
            max_token_length=_MAX_TOKEN_CHARACTERS,
            special_tokens=list(_SPECIAL_TOKENS),
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        )
        tokenizer.train_from_iterator((" " + text for text in texts), trainer)
        return cls(tokenizer)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(Tokenizer.from_file(str(path)))

    def save(self, path: Path) -> None:
        self._tokenizer.save(str(path), pretty=False)

    def encode(self, texts: Iterable[str]) -> list[list[int]]:
        """A leading space gives a text's first word the tokens it has elsewhere."""
        spaced = [" " + text for text in texts]
        return [e.ids for e in self._tokenizer.encode_batch_fast(spaced, add_special_tokens=False)]

    def decode(self, ids: list[int]) -> str:
        """Bytes that make no whole character are left out."""
        return self._tokenizer.decode(ids).replace("\ufffd", "").strip()

    @property
    def colon(self) -> int:
        """What stands between a name and its turn."""
        return self.encode(["name:"])[0][-1]

    def names(self, speakers: Iterable[str]) -> list[list[int]]:
        return [ids[:MAX_SPEAKER_TOKENS] for ids in self.encode(speakers)]

    def name_in(self, prompt: list[int], speaker_last: bool) -> list[int]:
        """Of the speaker who is to reply."""
        inward = reversed(prompt[1:]) if speaker_last else prompt[1:]
        name = list(takewhile(lambda token: token != self.end, inward))
        return name[::-1] if speaker_last else name

    def prompts(
        self, examples: Sequence[Example], limit: int, speaker_last: bool = False
    ) -> list[list[int]]:
        """`<s> next speaker </s> name: text </s> ...`, keeping the newest tokens that fit.

        With `speaker_last` it is `<s> name: text </s> ... next speaker`.
        """
        turns = list({turn for example in examples for turn in example.context})
        reach = limit * _MAX_TOKEN_CHARACTERS
        lines = self.encode(f"{turn.speaker}: {turn.text}"[-reach:] for turn in turns)
        speakers = list({example.speaker for example in examples})
        turn_ids = dict(zip(turns, lines, strict=True))
        speaker_ids = dict(zip(speakers, self.names(speakers), strict=True))
        prompts = []
        for example in examples:
            name = speaker_ids[example.speaker]
            history = [i for turn in example.context for i in (*turn_ids[turn], self.end)]
            kept = history[len(name) + 2 - limit :]
            parts = (*kept, *name) if speaker_last else (*name, self.end, *kept)
            prompts.append([self.start, *parts])
        return prompts
