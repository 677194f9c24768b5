"""The diffs that `run` shows for a generated test: a view of the patch that would bring one RUN line up to date."""
