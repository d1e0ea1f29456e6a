"""What a linear classifier can read. None of it is learned from labels."""
