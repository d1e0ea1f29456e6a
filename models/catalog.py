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
    rnn="models.backbones.rnn:Rnn",
    pointer="models.backbones.pointer:PointerGenerator",
    transformer="models.backbones.transformer:Transformer",
    mbart="models.backbones.mbart:Mbart",
    t5="models.backbones.t5:T5",
    bart="models.backbones.bart:Bart",
    causal="models.backbones.causal:Causal",
)
FUSIONS = Catalog(
    {
        "none": "",
        "concat": "models.fusions.concat:Concat",
        "dot": "models.fusions.dot:DotProduct",
        "pa3-no-axial": "models.fusions.pa3:PersonalityAware",
        "pa3-name-only": "models.fusions.pa3:NameOnly",
        "pa3": "models.fusions.pa3:Pa3",
    }
)
ENCODERS = Catalog(
    small="models.personality.small:SmallEncoder",
    roberta="models.personality.roberta:Roberta",
)
CLASSIFIERS = Catalog(
    majority="",
    linear="",
    hcnn="models.classify.scratch:HierarchicalCnn",
    abcnn="models.classify.scratch:AttentionCnn",
    ablstm="models.classify.scratch:AttentionBiLstm",
    han="models.classify.scratch:HierarchicalAttention",
    lstm="models.classify.scratch:Lstm",
    bilstm="models.classify.scratch:BiLstm",
    bert="models.classify.bert:Bert",
    roberta="models.classify.bert:Bert",
)
DEFAULT_CHECKPOINTS = {
    "bert": "google-bert/bert-base-uncased",
    "mbart": "facebook/mbart-large-cc25",
    "t5": "google-t5/t5-base",
    "bart": "facebook/bart-base",
    "causal": "openai-community/gpt2",
    "roberta": "FacebookAI/roberta-base",
}
