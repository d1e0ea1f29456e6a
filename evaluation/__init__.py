"""Scoring replies, beside what trivial answers would score."""
