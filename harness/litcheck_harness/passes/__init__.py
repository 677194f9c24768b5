"""Which pass makes a function differ between two builds, from the dumps that the compilers print."""
