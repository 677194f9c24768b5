"""The last review of each command line, kept in the cache folder for the calls that look at it or accept from it."""

import hashlib
import json
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.system.current import host
from litcheck_update.review.as_json import MALFORMED, change_data, change_from, review_data, review_from
from litcheck_update.review.results import Review

_FORMAT = 1
_SECONDS_KEPT = 30 * 24 * 3600


class KeptReview(NamedTuple):
    review: Review
    banner: str
    """The line that names the tools."""
    stamps: Mapping[str, str]
    """For each test, its size and time when litcheck last read or wrote it."""

    def edited_tests(self) -> list[str]:
        return [path for path, stamp in self.stamps.items() if _stamp(path) != stamp]


def stamps_of(paths: Iterable[str]) -> dict[str, str]:
    return {path: _stamp(path) for path in paths}


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def file_for(request: str) -> Path:
    """`request` says which tests and tools are meant. A review names its tests from the working folder."""
    return Path(host.cache_folder(), "reviews", f"{_digest(os.getcwd())}-{_digest(request)}.json")


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def files_of_this_folder() -> Iterator[Path]:
    """The newest first."""
    with suppress(OSError):
        files = file_for("").parent.glob(f"{_digest(os.getcwd())}-*.json")
        yield from sorted(files, key=os.path.getmtime, reverse=True)


def load(file: Path) -> KeptReview | None:
    """None if there is none that this version can read. It can always be made again."""
    try:
        data = json.loads(file.read_bytes())
        if data["format"] != _FORMAT:
            return None
        review = review_from(data, map(change_from, data["changes"]))
        datetime.fromisoformat(review.made)
        review.written = list(map(change_from, data["written"]))
        return KeptReview(review, str(data["banner"]), dict(data["stamps"]))
    except (OSError, *MALFORMED):
        return None


def save(file: Path, kept: KeptReview) -> Problem | None:
    data = {
        "format": _FORMAT,
        **review_data(kept.review),
        "changes": list(map(change_data, kept.review.changes)),
        "written": list(map(change_data, kept.review.written)),
        "banner": kept.banner,
        "stamps": kept.stamps,
    }
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # Should the new one not be written, an older one must not pass for it.
        file.unlink(missing_ok=True)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, delete=False) as temporary:
            temporary.write(json.dumps(data))
        os.replace(temporary.name, file)
    except OSError as error:
        return Problem(f"the review could not be kept: {error.strerror}", str(file.parent))
    _delete_old(file.parent)
    return None


def _delete_old(folder: Path) -> None:
    with suppress(OSError):
        for file in folder.iterdir():
            if file.stat().st_mtime < time.time() - _SECONDS_KEPT:
                file.unlink()
