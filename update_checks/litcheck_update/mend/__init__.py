"""`litcheck mend`: runs a hand-written test, and takes its mend through the validator."""
