"""Chooses among drafts: which RUN lines get checks, which draft is sound, and when to refuse."""
