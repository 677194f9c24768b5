"""Ends the processes below one."""

from contextlib import suppress


def kill_descendants(root: int) -> None:
    import psutil  # Slow to import, and not needed where every test ends by itself.

    killed: set[psutil.Process] = set()
    with suppress(psutil.Error):
        # Again and again, since one of them may have been forking.
        while found := set(psutil.Process(root).children(recursive=True)) - killed:
            killed |= found
            for descendant in found:
                with suppress(psutil.Error):
                    descendant.kill()
