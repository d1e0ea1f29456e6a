"""Exports of chat apps, and other records of a conversation that are not tables."""
