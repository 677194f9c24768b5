"""What each RUN line compiles for. Every command that speaks of targets has this one reading of them."""
