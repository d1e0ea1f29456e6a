"""Blind studies, in which people judge replies without knowing their source."""
