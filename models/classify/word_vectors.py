"""Word vectors from fastText's text format."""

from pathlib import Path

import numpy as np

from corpora.errors import Pa3Error
from models.vocabulary import Vocabulary


def read(path: Path, vocabulary: Vocabulary) -> tuple[list[int], np.ndarray]:
    """The tokens that are whole words of the file, and their vectors. The file is streamed."""
    words = [vocabulary.decode([token]) for token in range(vocabulary.size)]
    encoded = zip(words, vocabulary.encode(words), strict=True)
    wanted = {word.encode(): ids[0] for word, ids in encoded if word and len(ids) == 1}
    found: dict[int, np.ndarray] = {}
    try:
        with path.open("rb") as file:
            _, width = map(int, file.readline(100).split())
            for line in file:
                word, _, numbers = line.partition(b" ")
                if (token := wanted.pop(word.lower(), None)) is not None:
                    found[token] = np.array(numbers.split(), dtype=np.float32).reshape(width)
    except ValueError:
        raise Pa3Error(
            f"{path} is not a fastText .vec file: a line with the count and the width, "
            "then a word and its numbers on each"
        ) from None
    if not found:
        raise Pa3Error(f"{path} has none of the corpus's frequent words")
    return list(found), np.stack(list(found.values()))
