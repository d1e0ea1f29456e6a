"""Mixing what a backbone predicts with what was said before."""
