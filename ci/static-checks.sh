ruff check .
ruff format --check .
for platform in linux win32 darwin; do mypy --platform "$platform" --cache-dir ".mypy_cache/$platform"; done
lint-imports
python -m ci.command_line --check
