"""The parts that a recipe can name. Each is imported only when it is built."""

from pkgutil import resolve_name
from typing import Any

from pydantic import AfterValidator

from corpora.errors import suggest


class Catalog(dict[str, str]):
    def resolve(self, kind: str) -> Any:
        return resolve_name(self[kind])

    def validator(self) -> AfterValidator:
        def check(kind: str) -> str:
            if kind not in self:
                raise ValueError(f"{kind!r} is unknown; {suggest(kind, self)}")
            return kind

        return AfterValidator(check)


BACKBONES = Catalog(
    transformer="models.backbones.transformer:Transformer",
    bart="models.backbones.bart:Bart",
)
FUSIONS = Catalog(
    none="",
    concat="models.fusions.concat:Concat",
    pa3="models.fusions.pa3:Pa3",
)
ENCODERS = Catalog(
    small="models.personality.small:SmallEncoder",
    roberta="models.personality.roberta:Roberta",
)
