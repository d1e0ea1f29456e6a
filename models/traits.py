"""The labels that a personality model chooses between, and what they may be called."""

from collections.abc import Mapping

from corpora.dialogue import Corpus
from corpora.errors import Pa3Error, suggest

BIG_FIVE = {
    "openness": "This speaker is imaginative and curious, and would rather try something "
    "strange than repeat something safe.",
    "conscientiousness": "This speaker is orderly and dutiful, plans ahead, and expects things "
    "to be done properly and on time.",
    "extraversion": "This speaker is talkative and lively, seeks out company, and likes to hold "
    "the attention of the room.",
    "agreeableness": "This speaker is warm and forgiving, gives way easily, and puts keeping the "
    "peace before being right.",
    "neuroticism": "This speaker is tense and easily upset, expects the worst, and is slow to "
    "calm down afterwards.",
}
LATENT = "latent-"


def anchors_for(corpus: Corpus, given: Mapping[str, str]) -> dict[str, str]:
    """Map the corpus's speakers to their known traits. The recipe's map replaces the corpus's."""
    speakers = {speaker.casefold(): speaker for speaker in corpus.speakers()}
    for name in given:
        if name.casefold() not in speakers:
            raise Pa3Error(
                f"personality.anchors: {name!r} says nothing in the training data; "
                + suggest(name, speakers.values())
            )
    return {speakers[name.casefold()]: trait for name, trait in (given or corpus.traits).items()}


def name_labels(anchors: Mapping[str, str]) -> dict[str, str]:
    """Give each label's name and definition. Without an anchor, a label could mean anything."""
    return {
        trait if trait in anchors.values() else LATENT + trait: definition
        for trait, definition in BIG_FIVE.items()
    }
