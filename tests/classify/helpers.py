from random import Random

from corpora.labelled.passages import Attribute, Labelled, monologue
from models.classify import crossval
from models.classify.recipe import ClassifyRecipe
from orchestrator.dotted import merge

CUES = {"young": ["cool", "lol", "exam"], "old": ["garden", "pension", "dear"]}
FILLER = [f"word{number}" for number in range(30)]
TINY = {
    "protocol": {"folds": 2},
    "classifier": {"width": 16, "vocabulary": 400},
    "optim": {"lr": 2e-2, "epochs": 6, "batch_size": 16, "patience": 6},
}


def line(random, label=None, words=8):
    cues = random.choices(CUES[label], k=2) if label else []
    return " ".join(random.sample([*random.choices(FILLER, k=words), *cues], words + len(cues)))


def authors(count=40, texts=4, cued=True):
    """Without cues each has a catchphrase, and only knowing the author tells the label."""
    random, passages = Random(0), []
    for number in range(count):
        label = list(CUES)[number % 2]
        for _ in range(texts):
            text = f"{line(random, label)}. so" if cued else f"{line(random)}. catch{number}"
            passages.append(monologue(f"a{number}", text, frozenset([label])))
    return Labelled(Attribute(tuple(CUES), exclusive=True), passages, name="made-up")


def recipe(changes=None):
    return ClassifyRecipe(**merge(TINY, changes or {}))


def train(corpus, folder, changes=None):
    *_, last = crossval.fit(recipe(changes), corpus, folder)
    return last.validation
