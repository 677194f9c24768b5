"""Many tests at once: which ones, in what order and on which worker. And for `run`, lit's verdicts and reports."""
