"""Coverage-guided fuzzing, with `pip install atheris`: `python -m ci.fuzz checks|regex [libFuzzer's flags]`."""
