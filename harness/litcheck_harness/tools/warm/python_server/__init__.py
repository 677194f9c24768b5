"""The server of a Python script. It runs in the script's own interpreter, 3.10 or later, without litcheck."""
