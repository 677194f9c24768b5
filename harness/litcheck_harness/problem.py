"""Bad input, as a value with its place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    message: str
    path: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.path, self.line) if part is not None)
        return f"{place or 'litcheck:'} error: {self.message}"
