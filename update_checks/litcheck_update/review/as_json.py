"""The review as JSON, and several of those, one from each shard, as one review again."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from litcheck_harness.causes.difference import Difference
from litcheck_harness.problem import Problem
from litcheck_update.review.results import AfterPass, Change, Review, Shard, UnnoticedGrowth

MALFORMED = (AttributeError, KeyError, RecursionError, TypeError, ValueError)
"""What reading raises for JSON of another shape."""


def as_json(review: Review) -> str:
    groups = []
    for group in review.groups:
        groups.append(
            {
                "id": group.id,
                "summary": group.summary,
                "noise": group.is_noise,
                "regression": group.is_regression,
                "differences": group.names,
                "covered": group.covered,
                "changes": list(map(change_data, group.changes)),
            }
        )
    return json.dumps({**review_data(review), "groups": groups})


def review_data(review: Review) -> dict[str, Any]:
    """All but its changes."""
    return {
        "tests": review.tests,
        "errors": _problems(review.errors),
        "warnings": _problems(review.warnings),
        "skipped": review.skipped,
        "since": review.since,
        "shard": review.shard,
        "arguments": review.arguments,
        "made": review.made,
        "unnoticed": list(map(_growth_data, review.unnoticed)),
    }


def change_data(change: Change) -> dict[str, Any]:
    data = change._asdict()
    data["pass"] = data.pop("pass_name")
    data["after_pass"] = change.after_pass and change.after_pass._asdict()
    del data["accepted"]
    data["differences"] = [
        {
            "name": difference.name,
            "general": difference.general,
            "noise": difference.is_noise,
            "regression": difference.is_regression,
            "accepted": difference in change.accepted,
        }
        for difference in change.differences
    ]
    return data


def _growth_data(growth: UnnoticedGrowth) -> dict[str, Any]:
    data = growth._asdict()
    data["pass"] = data.pop("pass_name")
    return data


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
        made=min(review.made for review in reviews),
        unnoticed=list(dict.fromkeys(growth for review in reviews for growth in review.unnoticed)),
    )


def _read(path: str) -> Review | Problem:
    try:
        data = json.loads(Path(path).read_bytes())
        return review_from(data, (change for group in data["groups"] for change in _changes(group)))
    except OSError as error:
        return Problem(error.strerror or str(error), path)
    except json.JSONDecodeError as error:
        return Problem(f"this is no JSON: {error.msg}", path, error.lineno)
    except MALFORMED:
        return Problem("this was not written by `litcheck review --json`", path)


def review_from(data: Mapping[str, Any], changes: Iterable[Change]) -> Review:
    return Review(
        _texts(data["arguments"]),
        data["since"] and str(data["since"]),
        Shard(*map(int, data["shard"])) if data["shard"] else None,
        int(data["tests"]),
        list(changes),
        list(map(_problem, data["errors"])),
        list(map(_problem, data["warnings"])),
        Counter({why: int(count) for why, count in data["skipped"].items()}),
        str(data.get("made", "")),
        unnoticed=list(map(_growth, data.get("unnoticed", ()))),
    )


def _changes(group: Mapping[str, Any]) -> Iterator[Change]:
    """In format 2 only a group has differences. What it calls noise was not proved, and so is shown like the rest."""
    of_the_group = [{"name": name} for name in group["differences"]]
    for data in group["changes"]:
        yield change_from({"differences": of_the_group, **data})


def change_from(data: Mapping[str, Any]) -> Change:
    differences, accepted = [], set()
    for each in data["differences"]:
        difference = Difference(
            str(each["name"]), str(each.get("general", "")), bool(each.get("noise")), bool(each.get("regression"))
        )
        differences.append(difference)
        if each.get("accepted"):
            accepted.add(difference)
    if not differences:
        raise ValueError("a change with no difference would be in no group")
    return Change(
        test=str(data["test"]),
        function=str(data["function"]),
        title=str(data["title"]),
        line=int(data["line"]),
        targets=_texts(data["targets"]),
        before=int(data["before"]),
        after=int(data["after"]),
        differences=tuple(differences),
        diff=_texts(data["diff"]),
        fingerprint=str(data.get("fingerprint", "")),
        hand_written=bool(data.get("hand_written")),
        pass_name=data.get("pass") and str(data["pass"]),
        after_pass=_after_pass(data["after_pass"]) if data.get("after_pass") else None,
        accepted=frozenset(accepted),
    )


def _after_pass(data: Mapping[str, Any]) -> AfterPass:
    run_line = data["run_line"] and int(data["run_line"])
    return AfterPass(str(data["remark"]), _texts(data["diff"]), _texts(data["commands"]), run_line)


def _growth(data: Mapping[str, Any]) -> UnnoticedGrowth:
    return UnnoticedGrowth(
        test=str(data["test"]),
        function=str(data["function"]),
        title=str(data["title"]),
        targets=_texts(data["targets"]),
        before=int(data["before"]),
        after=int(data["after"]),
        regressions=_texts(data["regressions"]),
        pass_name=data["pass"] and str(data["pass"]),
        diff=_texts(data["diff"]),
    )


def _problem(data: Mapping[str, Any]) -> Problem:
    return Problem(str(data["message"]), data["test"] and str(data["test"]), data["line"] and int(data["line"]))


def _texts(values: Sequence[Any]) -> tuple[str, ...]:
    return tuple(map(str, values))
