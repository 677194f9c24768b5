"""What the writers of all kinds share: prefixes, order, placement, escapes and the names of variables."""
