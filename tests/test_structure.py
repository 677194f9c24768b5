"""Rules that keep the source easy to find one's way in. They read it, and import nothing."""

import ast
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = ("litcheck", "harness/litcheck_harness", "update_checks/litcheck_update")


class Class(NamedTuple):
    path: str
    name: str
    bases: list[str]


def base_name(node):
    """`Base` for `module.Base[T]`."""
    return ast.unparse(node).partition("[")[0].rpartition(".")[2]


@pytest.fixture(scope="module")
def classes():
    found = []
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ClassDef):
                    found.append(Class(path.relative_to(ROOT).as_posix(), node.name, list(map(base_name, node.bases))))
    return found


def ancestors(child, classes):
    found = set()
    for other in classes:
        is_visible = not other.name.startswith("_") or other.path == child.path
        if other.name in child.bases and is_visible and other is not child:
            found |= {other.name, *ancestors(other, classes)}
    return found


def test_no_public_class_name_is_used_twice(classes):
    paths = defaultdict(list)
    for each in classes:
        if not each.name.startswith("_"):
            paths[each.name].append(each.path)
    assert "CheckGenerator" in paths
    assert {name: places for name, places in paths.items() if len(places) > 1} == {}


def test_no_class_has_more_than_two_ancestors_of_ours(classes):
    lineages = {(each.path, each.name): ancestors(each, classes) for each in classes if each.bases}
    assert {"IrGenerator", "CheckGenerator"} in lineages.values()
    assert {name: above for name, above in lineages.items() if len(above) > 2} == {}
