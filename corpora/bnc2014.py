"""The Spoken BNC2014 (Love et al. 2017), which each user has to license."""

from pathlib import Path
from xml.etree import ElementTree

from corpora import ages, archives
from corpora.download import brought
from corpora.errors import Pa3Error
from corpora.reading import Reading

_WHERE = "the XML download from https://corpora.lancs.ac.uk/bnc2014"


def read(place: Path | None = None) -> Reading:
    """Each turn is labelled with its speaker's age group, if they are in one."""
    reading = Reading()
    for path, stream in archives.members(place or brought("bnc2014", _WHERE), ".xml"):
        if "tagged" in path.parts[-2:]:  # The same conversations, without their speakers' ages.
            continue
        try:
            root = ElementTree.parse(stream).getroot()
        except ElementTree.ParseError as error:
            raise Pa3Error(f"{path} is not XML: {error}") from None
        groups = {who.get("id"): _group(who) for who in root.iterfind("header/speakerInfo/speaker")}
        for turn in root.iterfind("body/u"):
            speaker, text = turn.get("who", ""), " ".join("".join(turn.itertext()).split())
            reading.add(root.get("id", path.stem), speaker, text, label=groups.get(speaker, ""))
    reading.rows.sort(key=lambda row: row.dialogue)
    return reading


def _group(speaker: ElementTree.Element) -> str:
    youngest = speaker.findtext("agerange", "").strip().partition("_")[0]
    return ages.group(int(youngest), ages.SPOKEN) if youngest.isdecimal() else ""
