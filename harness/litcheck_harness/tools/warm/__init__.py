"""Tools that are started once, and forked for each command."""
