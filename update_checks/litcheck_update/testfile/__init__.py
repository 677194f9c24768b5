"""A test as text: its NOTE line and options, its old checks, its RUN lines, and how it is saved."""
