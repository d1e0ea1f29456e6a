"""Naming the members of a chat whose app tells them apart by a number."""

from collections import Counter

from corpora.dialogue import person


class Members:
    """Each keeps the first name that they go by. A namesake gets `(2)`."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}
        self._bearers = Counter[str]()

    def name(self, key: object, shown: str) -> str:
        if not key or not shown.strip():
            return shown
        if key not in self._names:
            self._bearers[person(shown)] += 1
            count = self._bearers[person(shown)]
            self._names[key] = shown if count == 1 else f"{shown} ({count})"
        return self._names[key]
