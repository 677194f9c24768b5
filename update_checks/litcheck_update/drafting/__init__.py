"""What every kind of check shares on the way from the output of tools to the new lines of a test. No I/O."""
