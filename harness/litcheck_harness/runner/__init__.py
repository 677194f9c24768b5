"""`litcheck run` without its printing: lit's flags, selection and verdicts around litcheck's executor."""
