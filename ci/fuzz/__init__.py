"""Coverage-guided fuzzing, with the `fuzz` extra: `python -m ci.fuzz checks|regex [libFuzzer's flags]`."""
