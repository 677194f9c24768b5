"""From the transcript of a failed test to findings. This runs in the worker, and starts no tool."""
