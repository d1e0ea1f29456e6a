"""Opening a corpus by name, file or folder."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from corpora import bnc2014, cabnc, masac, masac_splits, meld, own_files, planted, sample
from corpora.dialogue import SPLITS, Corpus, Dialogue
from corpora.errors import Pa3Error, suggest
from corpora.labelled.catalog import CORPORA as LABELLED
from corpora.labelled.passages import Labelled
from corpora.masking import mask
from corpora.preparation import Preparation, prepare
from corpora.reading import Reading
from corpora.splits import group, split

CORPORA: dict[str, Callable[[], Reading]] = {
    "bnc2014": bnc2014.read,
    "cabnc": cabnc.read,
    "cabnc-ages": cabnc.by_age,
    "masac": masac.read,
    "masac-episodes": masac_splits.by_episode,
    "masac-speakers": masac_splits.by_speaker,
    "meld": meld.read,
    "planted": planted.weak_cue,
    "planted-clear": planted.clear_cue,
    "planted-twin": planted.no_effect,
    "sample": sample.read,
}

AS_USUAL = Preparation()

AnyCorpus = Corpus | Labelled


def locate(source: str, folder: Path = Path()) -> str:
    """Give a corpus's name as listed, or the absolute path of a file or folder."""
    if source.lower() in CORPORA or source.lower() in LABELLED:
        return source.lower()
    return str((folder / Path(source).expanduser()).resolve())


def read(source: str) -> Reading:
    """The turns in the order of their files."""
    place = locate(source)
    if place in CORPORA:
        reading = CORPORA[place]()
    elif place in LABELLED:
        reading = _unlabelled(LABELLED[place]())
    elif Path(place).exists():
        reading = own_files.read(Path(place))
    else:
        path = Path(place)
        siblings = sorted(file.name for file in path.parent.glob("*") if file.suffix == path.suffix)
        known = siblings if path.suffix and siblings else CORPORA
        raise Pa3Error(f"{source} is no file, folder or corpus; {suggest(path.name, known)}")
    if not reading.rows:
        raise Pa3Error(f"{source} is empty: no row has both a speaker and a text")
    return reading


def _unlabelled(corpus: Labelled) -> Reading:
    reading = Reading(dropped=corpus.dropped)
    for number, passage in enumerate(corpus.passages, start=1):
        for speaker, text in passage.turns:
            reading.add(str(number), speaker, text)
    return reading


def dialogues(source: str) -> list[Dialogue]:
    """All of them, whole and as they were typed."""
    return group(read(source).rows)


def load(source: str, settings: Preparation = AS_USUAL) -> Corpus:
    """Named corpora are public, and are not prepared."""
    place, reading = locate(source), read(source)
    name, public = Path(place).stem, not Path(place).is_absolute()
    if not public:
        reading = prepare(reading, settings)
    times = (row.time for row in reading.rows if row.time is not None and row.split == "train")
    trained_until = max(times, default=None)
    if settings.mask and trained_until is not None:  # An app names its export after the contact.
        name = mask(name, "", Counter())
    return Corpus(
        name,
        *split(reading),
        dropped=reading.dropped,
        traits=reading.traits,
        public=public,
        repliers=reading.repliers,
        masked=reading.masked,
        trained_until=trained_until,
    )


def still_there(place: str) -> str:
    """Check where an earlier fit found its data."""
    if Path(place).is_absolute() and not Path(place).exists():
        raise Pa3Error(f"the training data is no longer at {place}; say where it is with --data")
    return place


def load_again(place: str, settings: Preparation, instead: str | None = None) -> Corpus:
    """The data of an earlier fit, or other data prepared alike."""
    return load(instead or still_there(place), settings)


def load_for_training(source: str, settings: Preparation = AS_USUAL) -> Corpus:
    corpus = load(source, settings)
    for name in SPLITS:
        if all(len(dialogue.turns) < 2 for dialogue in corpus.splits[name]):
            raise Pa3Error(
                f"{source} is too small: its {name} split has no reply, that is, "
                "no turn that follows another in the same dialogue"
                + " within prepare.gap_hours"
                * (corpus.trained_until is not None)
            )
    return corpus
