"""Programs that run inside the worker, as functions from a call to a reply."""
