"""An update as a value: what it changes in each function, and the guard that lets it change nothing but checks."""
