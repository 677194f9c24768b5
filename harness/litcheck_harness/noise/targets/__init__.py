"""What the instructions of each target read and write. Each table lists what is known, and the rest is refused."""
