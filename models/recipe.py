"""One typed description of a fit. Every default is declared here, once."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from corpora.errors import suggest
from corpora.preparation import Preparation
from corpora.settings import Settings
from models.attributes import BIG_FIVE
from models.catalog import BACKBONES, DEFAULT_CHECKPOINTS, ENCODERS, FUSIONS
from models.checking import validate

Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Name = Annotated[str, Field(pattern=r"^[\w][\w.+-]*$", max_length=80)]
Label = Annotated[str, StringConstraints(to_lower=True, min_length=1, max_length=200)]
Definition = Annotated[str, Field(min_length=1, max_length=400)]
Preset = Literal["fast", "best"]

MAX_REPLY_TOKENS = 512
MAX_SAMPLES = 128
MAX_LABELS = 64
MAX_FORBIDDEN = 10_000
CONTROLS = ("constant", "random", "speaker")


class Context(Settings):
    turns: PositiveInt = 3
    tokens: int = Field(128, ge=16, le=512)
    """A longer context loses its oldest tokens."""
    names: bool = True
    """False is a control, which is never told who speaks."""


class Names(Settings):
    """An experiment: speakers' names are spoiled in the training data."""

    share: float = Field(0, ge=0, le=1)
    """Of the affected speakers' turns."""
    speakers: PositiveInt = 1
    """How many are affected, the most talkative first."""
    change: Literal["random", "drop", "swap"] = "random"


class Network(Settings):
    kind: str
    pretrained: str | None = None
    """A Hugging Face name or a folder, for the kinds that start from one."""
    dropout: Share = 0.1

    # The size of a network that is trained from scratch.
    width: PositiveInt = 192
    layers: PositiveInt = 2
    heads: PositiveInt = 4
    vocabulary: int = Field(2000, ge=259)

    @property
    def checkpoint(self) -> str | None:
        """The pretrained model that it starts from, if any."""
        return self.pretrained or DEFAULT_CHECKPOINTS.get(self.kind)

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError(f"width {self.width} must be a multiple of twice {self.heads} heads")
        return self


class Backbone(Network):
    kind: Annotated[str, BACKBONES.validator()] = "transformer"
    trim: bool = True
    """Cut a pretrained vocabulary down to the corpus's tokens and the commonest others."""
    lora: int = Field(0, ge=0, le=256)
    """Above zero, train only adapters of this rank."""
    lexicon: bool = False
    """Shift its logits towards the tokens that the speaker uses more than others do."""

    @model_validator(mode="after")
    def _adapts_something(self) -> Self:
        if self.lora and not self.checkpoint:
            raise ValueError("lora needs a pretrained backbone")
        return self


class Recall(Settings):
    tokens: int = Field(0, ge=0, le=2048)
    """Above zero, a reply can copy from this many of the newest tokens of `context.turns`."""
    ngrams: bool = False
    """Mix in the training text's n-grams too. The bundle then holds them."""

    @model_validator(mode="after")
    def _has_a_trail(self) -> Self:
        if (self.tokens or self.ngrams) and self.tokens < 16:
            raise ValueError("recall needs `tokens` of at least 16")
        return self


class Fusion(Settings):
    kind: Annotated[str, FUSIONS.validator()] = "pa3"
    layer: int | None = Field(None, ge=0)
    """How many encoder layers run before the fusion; by default all of them."""
    residual: bool = True
    """Add to the dialogue's states, starting at zero. The paper replaces them."""
    rows: Literal["mean", "attend"] = "mean"
    """What each dialogue token sees of the definition: its mean, or the tokens it attends to."""
    gate: Literal["token", "channel", "fixed"] = "token"
    gate_bias: float = 0.0
    """The gate's logit before training. Above zero it favours the trait."""


class Personality(Network):
    source: Literal["learned", "anchors", "turns", "constant", "random", "speaker"] = "learned"
    """Where a reply's trait comes from. Only `learned` has a network."""
    labels: dict[Label, Definition] = Field({}, max_length=MAX_LABELS)
    """By default the Big Five."""
    kind: Annotated[str, ENCODERS.validator()] = "small"
    width: PositiveInt = 64
    layers: PositiveInt = 1
    estimator: Literal["gumbel", "marginal", "hard_em"] = "gumbel"
    """How the reply loss reaches the choice of a trait."""
    balance: Weight = 1.0
    """The weight of the guard against collapse to one label."""
    anchors: dict[str, Label] = {}
    """Speakers whose dominant trait is known."""
    prior: str | None = None
    """A classifier, whose guess stands in for each main speaker's anchor."""
    lr: PositiveFloat | None = None
    """By default `optim.lr`."""

    @model_validator(mode="after")
    def _anchors_are_traits(self) -> Self:
        labels = self.labels or BIG_FIVE
        if len(labels) < 2:
            raise ValueError("give at least two labels")
        for trait in self.anchors.values():
            if trait not in labels:
                raise ValueError(f"anchor {trait!r} is no trait; {suggest(trait, labels)}")
        return self


class Optim(Settings):
    lr: PositiveFloat = 1e-3
    weight_decay: Weight = 0.01
    batch_size: PositiveInt = 32
    """Examples in a batch, over all workers."""
    accumulate: PositiveInt = 1
    """Batches in a step."""
    epochs: PositiveInt = 8
    max_steps: PositiveInt | None = None
    warmup: Share = 0.05
    """The share of steps over which the learning rate rises. It then falls linearly."""
    clip: PositiveFloat = 1.0
    validate_every: PositiveInt | None = None
    """Steps between validations, each of which saves a checkpoint; by default one epoch."""
    patience: PositiveInt = 2
    """Stop after this many validations without a new best."""
    precision: Literal["auto", "fp32", "bf16"] = "auto"


class Decoding(Settings):
    preset: Preset = "fast"
    """`fast` writes one reply. `best` samples many, and keeps the one that they agree on most."""
    samples: int = Field(32, ge=2, le=MAX_SAMPLES)
    temperature: float = Field(0.7, ge=0, le=10)
    """Zero is greedy."""
    top_k: PositiveInt = 40
    true_lengths: bool = True
    """End a sampled reply as often as the model says, whatever `temperature` and `top_k` are."""
    beams: int = Field(1, ge=1, le=16)
    """Above one, search for the likeliest reply instead of sampling."""
    min_tokens: int = Field(1, ge=0, le=MAX_REPLY_TOKENS)
    max_tokens: int = Field(64, ge=1, le=MAX_REPLY_TOKENS)
    never_say: tuple[Label, ...] = Field((), max_length=MAX_FORBIDDEN)

    @property
    def replies(self) -> int:
        """How many it compares. Without sampling, they would all be the same."""
        samples = self.temperature and self.beams == 1
        return self.samples if self.preset == "best" and samples else 1

    def changed(self, changes: Mapping[str, Any]) -> Decoding:
        """Forbidden words are only ever added."""
        new = validate(Decoding, {**self.model_dump(), **changes})
        words = dict.fromkeys([*self.never_say, *new.never_say])
        return validate(Decoding, new.model_dump() | {"never_say": list(words)})

    def under(self, preset: Preset | None) -> Decoding:
        return self.model_copy(update={"preset": preset or self.preset})

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min_tokens > self.max_tokens:
            raise ValueError(f"min_tokens {self.min_tokens} exceeds max_tokens {self.max_tokens}")
        return self


class AnyRecipe(Settings):
    """What the recipes of both tasks have."""

    name: Name = "recipe"
    data: str = "sample"
    seed: Seed = 0


class Recipe(AnyRecipe):
    task: Literal["respond"] = "respond"
    start: str | None = None
    """A bundle to go on training."""
    prepare: Preparation = Preparation()
    context: Context = Context()
    names: Names = Names()
    backbone: Backbone = Backbone()
    recall: Recall = Recall()
    fusion: Fusion = Fusion()
    personality: Personality = Personality()
    optim: Optim = Optim()
    decoding: Decoding = Decoding()

    @model_validator(mode="after")
    def _counts_afresh(self) -> Self:
        if self.start and self.recall.ngrams:  # Old counts could hold the new held-out replies.
            raise ValueError(
                "a model with recall.ngrams cannot `start` a fit; train it on all the data"
            )
        return self

    @property
    def uses_trait(self) -> bool:
        return self.fusion.kind != "none"

    @property
    def learns_trait(self) -> bool:
        return self.uses_trait and self.personality.source == "learned"

    @property
    def checkpoints(self) -> list[str]:
        """The pretrained models that it needs."""
        networks = (self.backbone, self.personality)[: 0 if self.start else 1 + self.learns_trait]
        return [network.checkpoint for network in networks if network.checkpoint]

    @property
    def role(self) -> Literal["model", "control", "oracle"]:
        """An oracle is told something about the very reply that it has to write."""
        spoils_names = self.names.share or not self.context.names
        if spoils_names or (self.uses_trait and self.personality.source in CONTROLS):
            return "control"
        return "oracle" if self.uses_trait and self.personality.source == "turns" else "model"
