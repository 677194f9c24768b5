"""Worker processes, so that a crash, a hang or a kill costs one job."""
