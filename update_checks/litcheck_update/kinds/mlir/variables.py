"""Turns the values and blocks of MLIR into variables."""

import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Sequence

from litcheck_update.generators.renaming import final_names, same_but_for_names, shape_of

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<sigil>[%^])(?P<name>\d+|[A-Za-z_$.][\w$.-]*)', re.ASCII)
_VARIABLE = re.compile(r"\[\[(\w+)(?::(?:\.\*|\[[^]]+\]\+))?\]\]")
_RESULTS = re.compile(r"\s*(?:%[\w$.-]+(?::\d+)?(?:, )?)+ = ")


def with_variables(lines: Sequence[str], safe_name: Callable[[str], str]) -> Iterator[str]:
    """A name that a closed region used may come again, for another value, which gets another variable."""
    visible: ChainMap[str, str] = ChainMap()
    taken: set[str] = set()
    clashes: Counter[str] = Counter()

    def variable(token: re.Match[str]) -> str:
        if not token["sigil"]:
            return token[0]
        if known := visible.get(token[0]):
            return f"{token['sigil']}[[{known}]]"
        name = stem = safe_name(_default_name(token["sigil"], token["name"]))
        while name in taken:
            clashes[stem] += 1
            name = f"{stem}_{clashes[stem]}"
        taken.add(name)
        visible.maps[opens and token.start() < results_end][token[0]] = name
        return f"{token['sigil']}[[{name}:{_one_name(token['name'])}]]"

    for line in lines:
        if line.lstrip().startswith("}") and len(visible.maps) > 1:
            visible = visible.parents
        opens = line.endswith("{")
        visible = visible.new_child() if opens else visible
        results_end = results.end() if (results := _RESULTS.match(line)) else 0
        yield _TOKEN.sub(variable, line)


def _one_name(name: str) -> str:
    """A pattern for names like this one, which cannot reach into what stands beside it."""
    return "[0-9a-z_]+" if re.fullmatch("[0-9a-z_]+", name) else "[0-9a-zA-Z_$.-]+"


def with_old_names(checks: Sequence[str], old: Sequence[str], is_forbidden: Callable[[str], bool]) -> list[str]:
    new_shapes = [shape_of(check.strip(), _VARIABLE) for check in checks]
    old_shapes = [shape_of(check, _VARIABLE) for check in old]
    names = same_but_for_names(old_shapes, new_shapes, is_forbidden) or final_names(
        old_shapes, new_shapes, is_forbidden
    )
    return [_VARIABLE.sub(lambda found: f"[[{names[found[1]]}{found[0][2 + len(found[1]) :]}", c) for c in checks]


def _default_name(sigil: str, name: str) -> str:
    if name.isdigit():
        return f"{'BB' if sigil == '^' else 'VAL'}{name}"
    return re.sub(r"\W", "_", name).upper()
