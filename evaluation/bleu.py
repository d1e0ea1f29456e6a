"""BLEU and chrF, from sacreBLEU."""

from collections.abc import Sequence

import sacrebleu


class Bleu:
    settings = f"sacrebleu {sacrebleu.__version__}, corpus level, 13a, cased, exp smoothing"

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        """Up to each order, from one count of the n-grams."""
        whole = sacrebleu.BLEU(force=True).corpus_score(hypotheses, [references])
        lengths = (whole.sys_len, whole.ref_len)
        return {
            f"bleu{n}": sacrebleu.BLEU.compute_bleu(
                whole.counts[:n], whole.totals[:n], *lengths, "exp", max_ngram_order=n
            ).score
            for n in range(1, 5)
        }


class Chrf:
    settings = f"sacrebleu {sacrebleu.__version__}, corpus level, 6 characters, beta 2, cased"

    def __call__(self, hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        return {"chrf": sacrebleu.CHRF().corpus_score(hypotheses, [references]).score}
