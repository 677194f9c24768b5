"""The review as JSON, and several of those, one from each shard, as one review again."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from litcheck_harness.causes.cause import Cause
from litcheck_harness.problem import Problem
from litcheck_update.review.results import Change, Review, Shard


def as_json(review: Review) -> str:
    groups = [
        {
            "id": group.id,
            "summary": group.summary,
            "noise": group.cause.is_noise,
            "differences": group.cause.parts,
            "changes": [
                {name: value for name, value in change._asdict().items() if name != "cause"} for change in group.changes
            ],
        }
        for group in review.groups
    ]
    return json.dumps(
        {
            "tests": review.tests,
            "groups": groups,
            "errors": _problems(review.errors),
            "warnings": _problems(review.warnings),
            "skipped": review.skipped,
            "since": review.since,
            "shard": review.shard,
            "arguments": review.arguments,
        }
    )


def _problems(problems: Sequence[Problem]) -> list[dict[str, Any]]:
    return [{"test": each.path, "line": each.line, "message": each.message} for each in problems]


def merged(paths: Sequence[str]) -> Review | Problem:
    """Its arguments are the first one's. A shard that is missing is an error, or its changes would go unseen."""
    reviews: list[Review] = []
    for path in paths:
        review = _read(path)
        if isinstance(review, Problem):
            return review
        if reviews and (review.since, review.shard and review.shard.total) != (
            reviews[0].since,
            reviews[0].shard and reviews[0].shard.total,
        ):
            return Problem(f"it has another --since or --num-shards than {paths[0]}", path)
        if review.shard and any(review.shard == other.shard for other in reviews):
            return Problem(f"shard {review.shard.number} is given twice", path)
        reviews.append(review)
    shards = [review.shard for review in reviews if review.shard]
    if shards and (missing := sorted(set(range(1, shards[0].total + 1)) - {shard.number for shard in shards})):
        return Problem(f"of {shards[0].total} shards, these are missing: {', '.join(map(str, missing))}")
    return Review(
        reviews[0].arguments if shards else list(dict.fromkeys(word for each in reviews for word in each.arguments)),
        reviews[0].since,
        tests=sum(review.tests for review in reviews),
        changes=list(dict.fromkeys(change for review in reviews for change in review.changes)),
        errors=list(dict.fromkeys(error for review in reviews for error in review.errors)),
        warnings=list(dict.fromkeys(warning for review in reviews for warning in review.warnings)),
        skipped=sum((review.skipped for review in reviews), Counter()),
    )


def _read(path: str) -> Review | Problem:
    try:
        data = json.loads(Path(path).read_bytes())
        return Review(
            _texts(data["arguments"]),
            data["since"] and str(data["since"]),
            Shard(*map(int, data["shard"])) if data["shard"] else None,
            int(data["tests"]),
            [change for group in data["groups"] for change in _changes(group)],
            list(map(_problem, data["errors"])),
            list(map(_problem, data["warnings"])),
            Counter({why: int(count) for why, count in data["skipped"].items()}),
        )
    except OSError as error:
        return Problem(error.strerror or str(error), path)
    except json.JSONDecodeError as error:
        return Problem(f"this is no JSON: {error.msg}", path, error.lineno)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return Problem("this was not written by `litcheck review --json`", path)


def _changes(group: Mapping[str, Any]) -> Iterator[Change]:
    cause = Cause(_texts(group["differences"]), bool(group["noise"]))
    for each in group["changes"]:
        test, function, title = (str(each[key]) for key in ("test", "function", "title"))
        line, before, after = (int(each[key]) for key in ("line", "before", "after"))
        yield Change(test, function, title, line, _texts(each["targets"]), before, after, cause, _texts(each["diff"]))


def _problem(data: Mapping[str, Any]) -> Problem:
    return Problem(str(data["message"]), data["test"] and str(data["test"]), data["line"] and int(data["line"]))


def _texts(values: Sequence[Any]) -> tuple[str, ...]:
    return tuple(map(str, values))
