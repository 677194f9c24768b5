"""Puts a test's hand-written checks back among newly generated ones. It guesses, and the validator judges."""
