"""The age groups of Schler et al. (2006) and Jansen et al. (2022). The gaps are theirs."""

WRITTEN = {"13-17": range(13, 18), "23-27": range(23, 28), "33+": range(33, 120)}
SPOKEN = {"19-29": range(19, 30), "50+": range(50, 120)}


def group(age: int, groups: dict[str, range]) -> str:
    """Empty if the age lies in none."""
    return next((name for name, ages in groups.items() if age in ages), "")
