"""Fills the page's template."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

import jinja2

from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.by_target import NO_TARGET, target_results
from litcheck_harness.reports.layout import failure_lines
from litcheck_harness.reports.live import Finished

MAX_LOG_CHARACTERS = 20_000
"""For one test. The end of a log is kept, since a test stops soon after it fails."""
MAX_CHARACTERS_OF_ALL_LOGS = 10_000_000


def render_page(results: Sequence[Finished], banner: str, notes: Sequence[str], elapsed: float) -> str:
    template, style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    environment = jinja2.Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    ordered = sorted(results, key=lambda item: (not item.outcome.is_failure, item.test.name))
    failed = sum(item.outcome.is_failure for item in results)
    log_limit = min(MAX_LOG_CHARACTERS, MAX_CHARACTERS_OF_ALL_LOGS // max(failed, 1))
    by_target = target_results([item.outcome for item in ordered])
    tests = [_test(item, targets, log_limit) for item, targets in zip(ordered, by_target, strict=True)]
    return environment.from_string(template).render(
        banner=one_line(banner),
        notes=map(one_line, notes),
        failed=failed,
        not_finished=sum(item.outcome.code == "SKIPPED" for item in results),
        total=len(results),
        elapsed=elapsed,
        finished_at=datetime.now(UTC),
        data={"noTarget": NO_TARGET, "tests": tests},
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _test(item: Finished, targets: dict[str, str], log_limit: int) -> dict[str, Any]:
    outcome = item.outcome
    log = "" if outcome.code == "PASS" else outcome.output
    details = {
        "failed": outcome.is_failure,
        "lines": list(failure_lines(item.failure)) if item.failure else [],
        "warnings": [one_line(warning) for warning in outcome.warnings],
        "log": visible(log if len(log) <= log_limit else f"...\n{log[-log_limit:]}"),
    }
    return {
        "name": one_line(item.test.name),
        "code": outcome.code,
        "seconds": round(outcome.elapsed, 3),
        "targets": [(one_line(name), result) for name, result in targets.items()],
        **{key: value for key, value in details.items() if value},
    }
