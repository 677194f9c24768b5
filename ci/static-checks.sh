ruff check .
ruff format --check .
mypy
lint-imports
python -m ci.command_line --check
