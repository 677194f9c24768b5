"""`run --html`: one self-contained page. The results are in it as JSON, and its script shows them as text."""
