"""The task `classify`: reading an attribute of a speaker from their words."""
