"""Answering one request from a bundle. The two halves can run in separate processes."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import torch

from corpora.errors import Pa3Error
from models import bundle
from models.card import Card
from models.checking import validate
from models.classify.panel import Panel
from models.decoding import consensus
from models.decoding.batch import Batch, write
from models.decoding.jobs import Job, seeds
from models.lineup import Lineup
from models.messages import Personality, PersonalityRequest, Reply, RespondRequest, Task, check


class TraitReader:
    def __init__(self, folder: Path) -> None:
        self.card = Card.load(folder)
        self.model = bundle.load_personality(folder, self.card)

    @torch.inference_mode()
    def __call__(self, task: Task) -> dict[str, float]:
        traits = self.card.traits
        if self.model is None:
            given = traits.given(self.card.recipe, task.example)
            return {label: float(index == given) for index, label in enumerate(traits.labels)}
        prompts = self.model.encoder.prompts([task.example], self.card.recipe.context)
        return dict(zip(traits.labels, self.model(prompts)[0].exp().tolist(), strict=True))


class ReplyWriter:
    def __init__(self, folder: Path) -> None:
        self.card = Card.load(folder)
        self.model = bundle.load_response(folder, self.card)

    def __call__(self, task: Task, trait: str | None) -> list[str]:
        """The reply, or the candidates for steering."""
        write(self.model, [job := self._job(task, trait)])
        vocabulary = self.model.backbone.vocabulary
        if task.candidates > 1:
            return [vocabulary.decode(reply.tokens) for reply in job.replies]
        return [consensus.reply(job, vocabulary)]

    def stream(self, task: Task, trait: str | None) -> Iterator[str]:
        """The first candidate, piece by piece. A beam search gives it in one."""
        batch, job, shown = Batch(self.model), self._job(task, trait), ""
        while not job.done:
            batch.step([] if len(batch) else [job])
            settled = job.replies[0].tokens if job.done or task.decoding.beams == 1 else []
            if len(text := self.model.backbone.vocabulary.decode(settled)) > len(shown):
                yield text[len(shown) :]
                shown = text

    def _job(self, task: Task, trait: str | None) -> Job:
        (prompt,) = self.model.backbone.prompts([task.example], self.card.recipe.context)
        label = self.card.traits.labels.index(trait) if trait else None
        own = seeds(task.seed, max(task.candidates, task.decoding.replies))
        (trail,) = self.model.trails([task.example])
        return Job(prompt, label, task.decoding, own, trail)


class Bot:
    """A trained model in this process. It takes and returns the fields of the HTTP API."""

    def __init__(self, lineup: Lineup) -> None:
        assert lineup.card
        self.name, self._card, self._panel = lineup.name, lineup.card, Panel(lineup.classifiers)
        self._read_traits, self._write_reply = (
            TraitReader(lineup.folder),
            ReplyWriter(lineup.folder),
        )
        self.speakers, self.traits = self._card.speakers, self._card.traits.labels

    def personality(
        self, turns: Iterable[Mapping[str, str]], speaker: str | None = None
    ) -> Personality:
        request = validate(PersonalityRequest, {"turns": turns, "speaker": speaker})
        task = check(request, self._card)
        personality = task.personality(self._read_traits(task), self.name)
        if profiles := self._panel.profiles(request, task.example.speaker):
            personality["profiles"] = profiles
        return personality

    def respond(
        self, turns: Iterable[Mapping[str, str]], speaker: str | None = None, **options: Any
    ) -> Reply:
        """The options are the other fields of a request, such as `seed` and `steer`."""
        request = validate(RespondRequest, {"turns": turns, "speaker": speaker, **options})
        task = check(request, self._card)
        personality = task.personality(self._read_traits(task), self.name)
        candidates = self._write_reply(task, personality["trait"])
        return {"text": self._panel.choose(candidates, request.steer), **personality}

    def stream(
        self, turns: Iterable[Mapping[str, str]], speaker: str | None = None, **options: Any
    ) -> Iterator[str]:
        """The text that `respond` gives under the preset `fast`, piece by piece."""
        fields = {"turns": turns, "speaker": speaker, **options}
        request = validate(RespondRequest, fields | {"preset": options.get("preset") or "fast"})
        if request.steer or request.preset == "best":
            chooser = "`steer`" if request.steer else "the preset `best`"
            raise Pa3Error(f"{chooser} chooses among whole replies, so it cannot stream")
        task = check(request, self._card)
        trait = task.personality(self._read_traits(task), self.name)["trait"]
        return self._write_reply.stream(task, trait)
