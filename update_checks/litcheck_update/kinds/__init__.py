"""One module or folder for each kind of output that checks can be generated from."""
