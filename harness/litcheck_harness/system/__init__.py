"""All that depends on the operating system.

`interface.System` says what litcheck needs of one, and `current.host` is the one in use. `windows` and `posix` each
give all of it. `linux` adds the fast paths to `posix`. The other modules here are the same on every system.
"""
