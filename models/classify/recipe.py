"""One typed description of a classifier and of how it is tested."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from corpora.settings import Settings
from models.catalog import CLASSIFIERS
from models.recipe import AnyRecipe, Network, Optim, Share

Input = Literal["speaker", "context", "full", "marked"]


class Protocol(Settings):
    kind: Literal["folds", "splits"] = "folds"
    folds: int = Field(10, ge=2, le=100)
    """With `splits`, the test data is as large as one of these."""
    repeats: int = Field(5, ge=1, le=100)
    """The number of `splits`."""
    grouped: bool = True
    """Keep each author or scene on one side. The papers do not."""
    shuffle_labels: bool = False
    """A control, which must score at chance."""

    @property
    def tests(self) -> int:
        return self.folds if self.kind == "folds" else self.repeats

    @property
    def is_fair(self) -> bool:
        return self.grouped and not self.shuffle_labels

    def describe(self, grouped_by: str) -> str:
        kind = f"{self.folds}-fold" if self.kind == "folds" else f"{self.repeats} splits"
        if grouped_by == "text":
            division = "with no speaker named, so one author can be on both sides"
        elif self.grouped:
            division = f"by {grouped_by}"
        else:
            division = f"at random as in the papers, so one {grouped_by} can be on both sides"
        shuffled = ", with shuffled labels" if self.shuffle_labels else ""
        return f"{kind}, {division}{shuffled}"


class Features(Settings):
    """Of the classifier `linear`. Each gets a logistic regression, and those are stacked."""

    words: int = Field(3, ge=0, le=3)
    """The longest n-gram; zero for none."""
    characters: int = Field(0, ge=0, le=6)
    mairesse: bool = False
    liwc: str | None = None
    """A dictionary in LIWC's format."""
    encoders: list[str] = Field([], max_length=8)
    """Frozen models of BERT's or RoBERTa's family."""


class Classifier(Network):
    kind: Annotated[str, CLASSIFIERS.validator()] = "linear"
    dropout: Share = 0.1
    width: PositiveInt = 128
    layers: PositiveInt = 1
    vocabulary: int = Field(8000, ge=259)
    depth: PositiveInt | None = None
    """Keep only this many of a pretrained network's layers, the lowest."""
    vectors: str | None = None
    """A fastText `.vec` file, for a network trained from scratch."""

    @property
    def is_network(self) -> bool:
        return bool(CLASSIFIERS[self.kind])


class ClassifyRecipe(AnyRecipe):
    task: Literal["classify"] = "classify"
    unit: Literal["text", "author"] = "text"
    input: Input = "speaker"
    protocol: Protocol = Protocol()
    classifier: Classifier = Classifier()
    features: Features = Features()
    optim: Optim = Optim()

    @property
    def checkpoints(self) -> list[str]:
        """The pretrained models that it needs."""
        if self.classifier.kind == "linear":
            return self.features.encoders
        return [self.classifier.checkpoint] if self.classifier.checkpoint else []

    @property
    def method(self) -> object:
        """What it reads and how, whatever its seed and settings of training."""
        return self.features if self.classifier.kind == "linear" else self.classifier.kind

    @property
    def reads_new_text(self) -> bool:
        """Mairesse's features exist only for the texts that they came with."""
        return not (self.classifier.kind == "linear" and self.features.mairesse)

    @property
    def role(self) -> Literal["model", "control"]:
        """Only a model is registered: it can be deployed, and no leak has flattered it."""
        usable = self.reads_new_text and self.classifier.kind != "majority"
        return "model" if self.protocol.is_fair and usable else "control"

    @model_validator(mode="after")
    def _has_something_to_read(self) -> Self:
        if self.classifier.kind == "linear" and not any(self.features.model_dump().values()):
            raise ValueError("a linear classifier needs one of the `features`")
        return self
