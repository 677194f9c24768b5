"""An audit as JSON. docs/audit.md describes the format; fields may be added, and none may change."""

import json

from litcheck_harness.audit.results import Audit, OutputAudit, Score, Survivor
from litcheck_harness.audit.summary import AuditSummary
from litcheck_harness.reports.emitters import as_json

FORMAT = 1


def render_json(summary: AuditSummary) -> str:
    document = {
        "format": FORMAT,
        **_score(summary.score()),
        "generated": _score(summary.score(generated=True)),
        "targets": {target: _score(score) for target, score in summary.by_target.items()},
        "tests": [_test(path, audit) for path, audit in summary.tests],
    }
    return json.dumps(document, indent=1) + "\n"


def _score(score: Score) -> dict[str, int]:
    return {"mutations": score.mutations, "caught": score.caught}


def _test(path: str, audit: Audit) -> dict[str, object]:
    return {
        "path": path,
        "generated": audit.generated,
        "skipped": audit.skipped,
        "failing": audit.is_broken,
        "findings": list(map(as_json, audit.findings)),
        "outputs": list(map(_output, audit.outputs)),
    }


def _output(output: OutputAudit) -> dict[str, object]:
    return {
        "run_line": output.run_line,
        "targets": output.targets,
        "code_lines": output.code_lines,
        "matched_lines": output.matched_lines,
        **_score(Score.of([output])),
        "survivors": list(map(_survivor, output.survivors)),
    }


def _survivor(survivor: Survivor) -> dict[str, object]:
    mutation = survivor.mutation
    return {
        "kind": mutation.kind,
        "function": survivor.function,
        "output_line": mutation.line + 1,
        "before": mutation.before,
        "after": mutation.after,
    }
