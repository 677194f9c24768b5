"""Turns the values and blocks of MLIR into variables."""

import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Sequence

from litcheck_update.generators.renaming import pattern_for_name

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<sigil>[%^])(?P<name>\d+|[A-Za-z_$.][\w$.-]*)', re.ASCII)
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
        return f"{token['sigil']}[[{name}:{pattern_for_name(token['name'])}]]"

    for line in lines:
        if line.lstrip().startswith("}") and len(visible.maps) > 1:
            visible = visible.parents
        opens = line.endswith("{")
        visible = visible.new_child() if opens else visible
        results_end = results.end() if (results := _RESULTS.match(line)) else 0
        yield _TOKEN.sub(variable, line)


def _default_name(sigil: str, name: str) -> str:
    if name.isdigit():
        return f"{'BB' if sigil == '^' else 'VAL'}{name}"
    return re.sub(r"\W", "_", name).upper()
