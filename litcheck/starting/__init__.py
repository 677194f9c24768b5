"""The steps of `litcheck init`: find the suites that exist, or write a new one, and its commit hooks."""
