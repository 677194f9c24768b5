"""Why the lines of a function changed, once the names in them are set aside. Pure functions over text."""
