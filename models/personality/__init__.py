"""Models that read a speaker's trait from a dialogue."""
