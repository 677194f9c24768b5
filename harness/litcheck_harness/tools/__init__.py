"""How a command becomes a process: spawned, warm or embedded."""
