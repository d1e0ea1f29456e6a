"""What each figure is called for people, in the order of a table's columns."""

FIGURES = {
    "bits_per_byte": "bits per byte",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    **{f"bleu{n}": f"BLEU-{n}" for n in range(1, 5)},
    "chrf": "chrF",
    "bertscore": "BERTScore",
    "length": "words",
    "distinct2": "distinct-2",
    "copy_rate": "copy rate",
    "memorised": "memorised",
    "cmi": "code-mixing",
    "voice_accuracy": "voice",
    "speaker_accuracy": "right speaker",
}
