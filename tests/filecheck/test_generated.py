"""Properties, on seeded random cases. `python -m ci.differential` and `python -m ci.fuzz` run them at length."""

from random import Random

import pytest

from ci.differential.cases import Case, generate
from ci.differential.compare import both_replies
from ci.fuzz import targets
from litcheck_harness.filecheck.regex import bitset, branched, flat, window


def compare(seeds, llvm_bin, folder):
    statuses = set()
    for seed in seeds:
        ours, theirs = both_replies(generate(seed), llvm_bin / "FileCheck", folder)
        assert ours == theirs or theirs.status < 0, f"seed {seed}"
        statuses.add(theirs.status)
    assert statuses >= {0, 1, 2}


@pytest.mark.parametrize("first", [0, 400])
def test_status_and_output_are_llvms(llvm_bin, tmp_path, first):
    compare(range(first, first + 400), llvm_bin, tmp_path)


def test_the_size_of_windows_changes_nothing(llvm_bin, tmp_path, monkeypatch):
    """Short inputs then take the paths that otherwise only very long lines take."""
    monkeypatch.setattr(bitset, "_LONG_LINE", 3)
    monkeypatch.setattr(bitset, "_FIRST_REACH", 1)
    monkeypatch.setattr(window, "_FEW_TURNS", 0)
    monkeypatch.setattr(window, "_STRETCH", 4)
    compare(range(1000, 1300), llvm_bin, tmp_path)


def record_matches(monkeypatch, engine):
    """A list that gains each match that the engine itself finds. Agreement means nothing if it finds none."""
    matches, search = [], engine.search

    def recording(*arguments):
        places = search(*arguments)
        if places:
            matches.append(places)
        return places

    monkeypatch.setattr(engine, "search", recording)
    return matches


def test_the_flat_engine_agrees_with_the_general_one(monkeypatch):
    matches = record_matches(monkeypatch, flat)
    random = Random(0)
    atoms = [b"a", b"b", b"ab", b".*", b".+", b"a*", b"[ab]?", b"[^a]{1,2}", b"[[:space:]]*", b"^", b"$"]
    for _ in range(3000):
        first, second = (b"".join(random.choices(atoms, k=random.randint(1, 3))) for _ in range(2))
        targets.regex(targets.SEPARATOR.join([first, second, bytes(random.choices(b"aab \n", k=14))]))
    assert len(matches) > 500


def test_the_branched_engine_agrees_with_the_general_one(monkeypatch):
    matches = record_matches(monkeypatch, branched)
    random = Random(0)
    atoms = [b"a", b"b", b" ", b".*", b"a+", b"[ab]?", b"[[:space:]]", b"(a|ab)", b"(a*|b)", b"(b )?", b"( |$)", b"^"]
    rests = [b"", b"[[A]]", b" [[A]]", b"[[B:b*|a]][[A]]", b"[[A:.]]a[[A]]", b"[[B:.*]][[B]][[A]]{{$}}"]
    for _ in range(3000):
        first, second = (b"".join(random.choices(atoms, k=random.randint(1, 2))) for _ in range(2))
        text = bytes(random.choices(b"aaabb \n", k=14))
        targets.regex(targets.SEPARATOR.join([first, second, text, random.choice(rests)]))
    assert len(matches) > 500


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (rb"{{(x()|y*)()\3}}[[X:b*]][[A:b*]]", b""),
        (rb"[[A:.*]][[B:.*]][[A]][[B]];", b"abcab" * 8 + b";"),
        (rb"[[A:a|ab]][[B:b?]]-[[A]]{{.*}}", b"ab-abb"),
        (rb"[[A:a*|b]]c", b"bc"),
        (rb"[[A:(.|[[:space:]])*]]x[[B:(a|[bc])+]]", b"1\nxa\n2xcab\nx"),
        (rb"[[A:(a|b)+]]-{{(a|b)*}}[[A]]", b"ab-bbab"),
    ],
)
def test_what_is_captured_where_there_are_several_ways(llvm_bin, tmp_path, pattern, text):
    case = Case(["-v", "--dump-input=never"], b"CHECK: start\nCHECK: %s\n" % pattern, b"start" + text)
    ours, theirs = both_replies(case, llvm_bin / "FileCheck", tmp_path)
    assert ours == theirs
    assert b"captured var" in ours.stderr


def test_any_bytes_end_in_a_message_or_a_verdict():
    random = Random(0)
    for seed in range(500):
        case = generate(seed)
        data = bytearray(targets.SEPARATOR.join([b"?" + case.checks, case.input[:200]]))
        for _ in range(3):
            data[random.randrange(len(data))] = random.randrange(256)
        targets.checks(bytes(data))
