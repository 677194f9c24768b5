"""What people and CI systems are told about a run: explanations of failures, the terminal, the page, annotations."""
