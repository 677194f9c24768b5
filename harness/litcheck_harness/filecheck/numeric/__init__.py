"""Numeric blocks: `[[#%x,NAME:OTHER+1]]`."""
