"""Random RUN lines whose outcome does not depend on which process comes first."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from litcheck_harness.shell.bash_subset import is_in_subset
from litcheck_harness.shell.syntax import parse

FILES = {
    "a.in": "one\ntwo\n",
    "b.in": "two\r\n\xe9",
    "empty.in": "",
    "with space.in": "one\n",
    "checks": "CHECK: one\nCHECK-NOT: never\n",
    "sub/a.in": "three\n",
    "sub/checks": "CHECK: three\nCHECK-NOT: never\n",
}
PROGRAMS = {
    "say": 'printf "[%s]\\n" "$@"; echo "said $#" >&2',
    "leave": 'cat; echo leaving >&2; exit "$1"',
    "crash": "cat >/dev/null; kill -KILL $$",
    "kinds": "for n in 0 1; do if [ -p /dev/fd/$n ]; then echo pipe; else echo other; fi; done; cat",
    "state": 'echo "$A,$B,$(pwd -P),$(umask),$(ulimit -n)"; cat',
}

_WORDS = (
    *("one", "two", "-n", "-e", "a=b", "2", "%%s", "%s", "%t", "%S/a.in", "x#y", "!", "a,b", "{{a}}", "^", "é"),
    *("'a b'", '"a b"', "''", 'a""', "a'|'b", '";"', r"a\ b", r"a\;", r'"a\"b"', r'"a\\b"', r'"a\nb"', r"'a\nb'"),
    *(r'"\$A"', "'$A'", "'*'", r"a\\", '"it\'s"', "'\"'"),
)
_EXPANDED = (
    *("*.in", "?.in", "*.absent", "sub/*", "[ab].in", "$A", '"$A"', "${A}", "~", "a=~", "{a,b}", "{1..2}", "#", "#c"),
    *(r"\a", r"\'", "`say`", "$(say)", "(", ")", "'open", "%{readfile:a.in}", "a>stray", "'2'>>/dev/null", "$'a'"),
)
_INPUTS = ("a.in", "a.in", "b.in", "empty.in", "'with space.in'", "%S/a.in", "/dev/null")
_RARE_INPUTS = ("absent", "sub", "a.*", "*.in", "kept", "%t")
_FILTERS = (
    *("cat", "cat", "cat -v", "cat /dev/stdin", "cat /dev/fd/0", "sort", "wc -l", "kinds", "state", "grep one"),
    *("leave 0", "leave 1", "leave 3", "crash", "count 2", "count 0", "diff %S/a.in -", "diff -b %S/a.in /dev/stdin"),
    *("FileCheck %S/checks", "FileCheck %S/checks --match-full-lines", "FileCheck %S/checks --allow-empty"),
    *("FileCheck %S/checks --input-file=/proc/self/fd/0", "FileCheck %S/checks --input-file /dev/stdin"),
    *("sh -c 'FileCheck %S/checks'", "sh -c 'cat | not FileCheck %S/checks'"),
)
_ALONE = (
    *("cd sub", "cd ..", "cd %S", "cd absent", "cd a.in", "cd", "pushd sub", "popd", "export A=1", "export B='x y'"),
    *(
        "export A",
        "mkdir made",
        "mkdir -p made/deep",
        "mkdir -p %t",
        "rm a.in",
        "rm -f absent",
        "rm -rf sub",
        "rm ?.in",
    ),
    *("rm -rf %t", "rm sub", "umask 077", "ulimit -n 99", "touch kept", "cp a.in kept", "split-file %s parts", "env"),
    *("seq 90000 | head -1", "seq 90000 | true", "seq 90000 | cat | count 90000", "FileCheck --version"),
)
_PREFIXES = ("not", "not", "not", "!", "not not", "not --crash", "env A=2", "env A=2 B=3", "env -u A", "env", "A=4")


class Case(NamedTuple):
    seed: int
    lines: tuple[str, ...]


def generate(seed: int, for_bash: bool) -> Case:
    writer = _Writer(Random(seed), for_bash)
    count = writer.random.choice((1, 1, 2, 3))
    lines: Iterator[str] = iter(writer.line, None)
    if for_bash and seed % 4:  # Most lines would be left to bash, and what litcheck takes on is what needs the test.
        lines = (line for line in lines if is_in_subset(line, parse(line) or ()))
    return Case(seed, tuple(islice(lines, count)))


class _Writer:
    def __init__(self, random: Random, for_bash: bool) -> None:
        self.random = random
        self._for_bash = for_bash
        self._files = 0

    def line(self) -> str:
        text = self._pipeline()
        while self._chance(0.3):
            text += self.random.choice((" && ", " || ", "; ", "&&", "||")) + self._pipeline()
        return text + " || true" * self._chance(0.3)  # So that later lines are reached.

    def _pipeline(self) -> str:
        if self._chance(0.2):
            return self._prefix() + self.random.choice(_ALONE)
        filters = self.random.choice((0, 0, 1, 1, 2, 3))
        commands = [self._prefix() + self._source(alone=not filters) + self._redirections(alone=not filters)]
        for place in range(1, filters + 1):
            # A command that leaves its input unread races with the writer: for SIGPIPE in bash, and under lit
            # for the pipe before that, which lit empties as soon as the last command has ended.
            reads = self._for_bash or place > 1 or self._chance(0.7)
            command = self.random.choice(_FILTERS) if reads else self._source(alone=False)
            ending = self._redirections(alone=False) if place == filters else " 2>&1" * self._chance(0.2)
            commands.append(self._prefix(is_first=False) + command + ending)
        return self.random.choice((" | ", " | ", "|")).join(commands)

    def _source(self, alone: bool) -> str:
        words = " ".join(self._word() for _ in range(self.random.randrange(4)))
        inputs = _RARE_INPUTS if self._chance(0.15) else _INPUTS
        first, second = self.random.choices(inputs, k=2)
        return self.random.choice(
            (
                *(f"say {words}", f"say {words}", f"echo {words}", f"echo {words}", "true", "false", f": {words}"),
                *(f"cat {first}", f"cat {first} {second}", f"diff {first} {second}", f"%S/../bin/say {words}"),
                *(f"{self.random.choice(_FILTERS)} < {first}", f"{self.random.choice(_FILTERS)} <{first}"),
                *(f"FileCheck checks --input-file={first}", "printenv A", "state", "kinds", "no-such-program"),
                "./a.in" if alone else "env" if not self._for_bash else "true",
            )
        )

    def _word(self) -> str:
        return self.random.choice(_EXPANDED if self._chance(0.12) else _WORDS)

    def _prefix(self, is_first: bool = True) -> str:
        prefix = ""
        while self._chance(0.2):
            prefix += f"{self.random.choice(_PREFIXES)} "
        if not is_first and (self._for_bash or "--crash" in prefix):
            return prefix.replace("! ", "").replace("A=4 ", "")
        return prefix

    def _redirections(self, alone: bool) -> str:
        text = ""
        while self._chance(0.4):
            self._files += 1
            shared = ("kept", "%t", "sub", "absent/file") if alone else ()
            target = self.random.choice((f"out{self._files}",) * 6 + ("/dev/null", *shared))
            operator = self.random.choice(("> ", "> ", ">", ">> ", "2> ", "2>>", "&> ", "", "", ">& "))
            text += f" {operator}{target}" if operator else " 2>&1"
            if self._chance(0.03):
                text += self.random.choice((" 1>&2", " >&2", " 3> /dev/null", " 2>&2", " 1> /dev/null"))
        return text

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability
