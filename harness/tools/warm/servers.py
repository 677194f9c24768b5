"""Decides which commands are forked from a server."""

from dataclasses import dataclass

from harness.tools.launch import Launch, Process


@dataclass(frozen=True)
class WarmPolicy:
    enabled: bool
    extra_tools: tuple[str, ...] = ()


class WarmServers:
    def __init__(self, policy: WarmPolicy) -> None:
        self._policy = policy

    def start(self, launch: Launch) -> Process | None:
        """None where the command has to be spawned."""
        return None

    def take_notices(self) -> list[str]:
        return []

    def close(self) -> None:
        pass
