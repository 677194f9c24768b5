make test PYTEST_FLAGS="--fail-on-skip -q"
