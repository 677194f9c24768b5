"""Finds tests and reads them: suites, their configurations, and the directives of a test."""
