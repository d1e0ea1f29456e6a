"""Drawing a study's items at random. Nobody picks them, and no reply is drawn twice."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from corpora import catalog
from corpora.dialogue import Corpus, Example, Turn
from corpora.errors import Pa3Error
from evaluation.blind.disguise import Disguise
from evaluation.blind.study import REAL, Design, Item
from models import bundle, inference
from models.card import Card
from models.lineup import Named
from models.messages import find_speaker

_TURNS_SHOWN = 3


class Plan(NamedTuple):
    kind: Literal["who", "rate"]
    items: int
    """For each system."""
    speakers: Sequence[str]
    prompts: Sequence[str]
    """The user's own, in place of held-out dialogue."""
    nicknames: Sequence[str]
    seed: int


def draw(plan: Plan, systems: Sequence[Named], data: str | None) -> Design:
    cards = [Card.load(folder) for folder, _ in systems]
    recipe = cards[0].recipe
    corpus = catalog.load_again(recipe.data, recipe.prepare, data)
    _check(systems, cards, corpus, data)
    known = [name for name in cards[0].speakers if all(name in card.speakers for card in cards)]
    choices = list(dict.fromkeys(find_speaker(name, known) for name in plan.speakers))
    choices = choices or known[: 2 if plan.kind == "who" else None]
    if plan.kind == "who" and len(choices) < 2:
        raise Pa3Error("raters need two speakers or more to choose from")
    random = Random(plan.seed)
    held_out = corpus.examples("test", max(card.recipe.context.turns for card in cards))
    real = _real(held_out, choices, plan, random)
    asked = real if plan.kind == "rate" and not plan.prompts else None
    asked = asked or _asked(held_out, choices, known, plan, random)
    items = _items(real, [example.reply for example in real], REAL, 0)
    for folder, name in systems:
        replies = _write(folder, asked, plan.seed)
        items += _items(asked, replies, name, 0 if asked is real else len(real))
    if plan.kind == "who":
        items = list(map(Disguise(corpus, choices, plan.nicknames), items))
    return Design(kind=plan.kind, choices=choices if plan.kind == "who" else [], items=items)


def _check(systems: Sequence[Named], cards: list[Card], corpus: Corpus, data: str | None) -> None:
    if len({REAL, *(name for _, name in systems)}) <= len(systems):
        raise Pa3Error("two of the models have the same name; rename one of the folders")
    for (_, name), card in zip(systems, cards, strict=True):
        if card.recipe.role == "oracle":
            raise Pa3Error(f"{name} is an oracle, which must be told each reply's trait")
        if data is None and card.data_fingerprint != corpus.fingerprint():
            raise Pa3Error(
                f"{name} was not trained on {corpus.name} as it is now, and may have seen its "
                "test split; name the data with --data to go on all the same"
            )


def _real(held_out: list[Example], choices: list[str], plan: Plan, random: Random) -> list[Example]:
    """For guessing, each speaker gets as many, so that always giving one name scores at chance."""
    pools = [[e for e in held_out if e.speaker == name] for name in choices]
    if plan.kind == "rate":
        pools = [[example for pool in pools for example in pool]]
    if not (each := min(_share(plan.items, len(pools)), *map(len, pools))):
        raise Pa3Error("a speaker has no reply in the test split; choose others with --speaker")
    return [example for pool in pools for example in random.sample(pool, each)]


def _asked(
    held_out: list[Example], choices: list[str], known: list[str], plan: Plan, random: Random
) -> list[Example]:
    """Who replies is drawn apart from the prompt, so that only the reply can give them away."""
    count = _share(plan.items, len(choices)) * len(choices) if plan.kind == "who" else plan.items
    speakers = random.sample(list(islice(cycle(choices), count)), count)
    if not plan.prompts:
        drawn = cycle(random.sample(held_out, min(count, len(held_out))))
        return [Example(next(drawn).context, speaker, "") for speaker in speakers]
    prompts = cycle(random.sample(plan.prompts, len(plan.prompts)))
    askers = (next((other for other in known if other != name), name) for name in speakers)
    return [Example((Turn(next(askers), next(prompts)),), name, "") for name in speakers]


def _share(items: int, speakers: int) -> int:
    return -(-items // speakers)


def _write(folder: Path, asked: list[Example], seed: int) -> list[str]:
    model = bundle.load(folder)
    recipe = model.card.recipe
    seen = [example._replace(context=example.context[-recipe.context.turns :]) for example in asked]
    return inference.replies(model, model.tokenise(seen), recipe.decoding, seed)


def _items(asked: list[Example], replies: list[str], system: str, first: int) -> list[Item]:
    return [
        Item(
            prompt=number,
            context=list(example.context[-_TURNS_SHOWN:]),
            speaker=example.speaker,
            reply=reply,
            system=system,
        )
        for number, (example, reply) in enumerate(zip(asked, replies, strict=True), start=first)
    ]
