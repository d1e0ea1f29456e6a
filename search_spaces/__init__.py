"""The shipped recipes. Each runs as one fit with `pa3 train`, or in full with `pa3 sweep`."""
