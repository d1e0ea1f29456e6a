"""The web page on which people take part in a study."""
