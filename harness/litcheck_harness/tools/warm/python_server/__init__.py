"""The server of a Python script or module. It runs in the tool's own interpreter, 3.10 or later, without litcheck.

Unless the user asks for `learning`, it imports only what Python has loaded anyway, or has built in. So the tool's own
imports find nothing done for them, and a server is quick to start.
"""
