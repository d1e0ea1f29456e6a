"""Ways to mix a trait into the encoded dialogue."""
