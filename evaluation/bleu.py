"""BLEU and chrF. sacreBLEU gives the tokens and the formulas; its own counting is slow."""

from collections.abc import Sequence

import sacrebleu

from evaluation import ngram_counts


class Bleu:
    settings = f"sacrebleu {sacrebleu.__version__}, corpus level, 13a, cased, exp smoothing"

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        """Up to each order, from one count of the n-grams."""
        tokenise = sacrebleu.BLEU().tokenizer
        pairs = (
            (tokenise(hypothesis.rstrip()).split(), tokenise(reference.rstrip()).split())
            for hypothesis, reference in zip(hypotheses, references, strict=True)
        )
        written, expected, shared = ngram_counts.count(pairs, 4).sum(2).T.tolist()
        return {
            f"bleu{n}": sacrebleu.BLEU.compute_bleu(
                shared[:n], written[:n], written[0], expected[0], "exp", max_ngram_order=n
            ).score
            for n in range(1, 5)
        }


class Chrf:
    settings = f"sacrebleu {sacrebleu.__version__}, corpus level, 6 characters, beta 2, cased"

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        pairs = (
            ("".join(hypothesis.split()), "".join(reference.split()))
            for hypothesis, reference in zip(hypotheses, references, strict=True)
        )
        counts = ngram_counts.count(pairs, 6)
        counts[:, 0] *= counts[:, 1] > 0  # An order that a reference is too short for is left out.
        return {"chrf": sacrebleu.CHRF()._compute_f_score(counts.sum(2).flatten().tolist())}
