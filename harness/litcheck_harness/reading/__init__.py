"""The one reader of each thing in a test and in its output, below every command that needs it."""
