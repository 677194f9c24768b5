"""Small programs that start another command: litcheck's shims, and the stand-ins of a test's tools."""

SIGNATURE = "# Written by `litcheck shims`."

_BYTES_OF_SCRIPT = 1 << 14


def is_launcher(path: str) -> bool:
    """Whether litcheck wrote the file. Raises OSError."""
    with open(path, "rb") as file:
        text = file.read(256)
        if text.startswith(b"MZ"):  # A program of Windows has its script at its end.
            file.seek(max(file.seek(0, 2) - _BYTES_OF_SCRIPT, 0))
            text = file.read()
    return SIGNATURE.encode() in text
