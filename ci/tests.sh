# One worker more than there are cores, since many tests wait for a timeout or a browser.
make test PYTEST_FLAGS="--fail-on-skip -q -n $(($(nproc) + 1))"
