"""The figures that Kumar and Chakraborty (2024) give for MaSaC."""

from models.recipe import Recipe

METRICS = ("rouge1", "rouge2", "rougeL", "bleu1", "bleu2", "bleu3", "bleu4", "bertscore")
TABLE_3 = {
    ("rnn", "none"): (8.17, 0.02, 8.09, 5.11, 0.01, 0.11, 0, 54.16),
    ("rnn", "pa3"): (9.96, 0.08, 10.71, 6.87, 1.04, 0.43, 0.22, 56.24),
    ("pointer", "none"): (7.06, 0, 7.01, 4.31, 0, 0.08, 0, 53.12),
    ("pointer", "pa3"): (8.45, 1.11, 9.41, 5.95, 1.03, 0.37, 0.21, 55.87),
    ("transformer", "none"): (10.64, 0.83, 10.35, 7.22, 0.92, 0.13, 0.01, 58.94),
    ("transformer", "pa3"): (12.76, 1.75, 12.14, 8.46, 2.02, 0.45, 0.24, 61.06),
    ("mbart", "none"): (11.36, 1.23, 10.9, 7.91, 1.01, 0.21, 0, 61.02),
    ("mbart", "pa3"): (13.43, 2.36, 12.15, 8.89, 2.61, 0.56, 0.18, 63.42),
    ("t5", "none"): (11.87, 1.01, 11.43, 8.41, 1.02, 0.17, 0.02, 61.98),
    ("t5", "concat"): (12.02, 1.51, 11.98, 8.52, 1.51, 0.39, 0.11, 62.05),
    ("t5", "dot"): (12.04, 1.56, 12.01, 8.58, 1.58, 0.41, 0.14, 62.35),
    ("t5", "pa3-no-axial"): (12.79, 1.64, 12.53, 9.04, 1.96, 0.46, 0.18, 62.99),
    ("t5", "pa3-name-only"): (13.48, 1.97, 12.89, 9.21, 2.23, 0.52, 0.21, 63.14),
    ("t5", "pa3"): (13.61, 2.03, 13.92, 9.78, 2.62, 0.51, 0.26, 63.87),
    ("bart", "none"): (12.94, 1.66, 12.34, 9.66, 1.64, 0.43, 0.07, 63.12),
    ("bart", "concat"): (13.05, 1.89, 12.64, 9.84, 1.82, 0.52, 0.12, 63.48),
    ("bart", "dot"): (13.12, 1.98, 12.81, 9.96, 1.94, 0.54, 0.15, 63.82),
    ("bart", "pa3-no-axial"): (13.97, 2.21, 13.05, 10.16, 2.07, 0.61, 0.18, 64.34),
    ("bart", "pa3-name-only"): (14.29, 2.54, 13.72, 10.59, 2.16, 0.73, 0.22, 65.05),
    ("bart", "pa3"): (14.67, 2.77, 14.11, 10.92, 2.51, 0.73, 0.27, 65.93),
}
# Table 2: the trait that its annotators gave each lead, and how often its model chose that one.
TABLE_2 = {
    "maya": ("conscientiousness", 54),
    "indravardhan": ("agreeableness", 65),
    "sahil": ("conscientiousness", 52),
    "monisha": ("openness", 58),
    "rosesh": ("extraversion", 51),
}


def row_of(recipe: Recipe) -> tuple[str, str] | None:
    """The row of Table 3 that a recipe stands for."""
    key = (recipe.backbone.kind, recipe.fusion.kind)
    return key if key in TABLE_3 and (recipe.learns_trait or not recipe.uses_trait) else None
