"""Encoder-decoders that write replies."""
