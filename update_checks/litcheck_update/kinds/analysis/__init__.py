"""What the analyses of `opt` print."""
