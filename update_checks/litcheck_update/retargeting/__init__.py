"""Changes the targets of a test: lines for a new one, fewer for an old one, shared prefixes, and resource checks."""
