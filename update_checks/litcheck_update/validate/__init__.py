"""The one way to a test's file. `rules.py` has the five rules, and `validator.py` applies them."""
