"""Makes a test small with the build's own reducer, and judges each candidate that the reducer proposes."""
