"""Generate, merge, validate: `regenerate.py` has the pipeline, and the other modules answer its questions."""
