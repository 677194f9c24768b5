"""What `opt` and `llc` do around the library: flags, input, target, passes, output."""
