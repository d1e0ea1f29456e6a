"""Corpora in which a speaker's words come with their attribute."""
