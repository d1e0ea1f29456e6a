"""pa3 beside its best alternatives, on the same work in the same run."""
