"""What the check generators of all kinds share: prefixes, order, placement, escapes and the names of variables."""
