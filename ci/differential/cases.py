"""Random check files with inputs that nearly match them.

Each piece of a pattern is made together with a text that it matches, so that cases get past their first line. The
alphabet is small, so that matches are ambiguous and it matters which one is chosen.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

_Piece = tuple[str, str]
"""Some pattern, and a text that it is likely to match."""

_WORDS = ("a", "b", "ab", "aa", "c", "A", "1", "12", "0x1f", ",", ", ", " ", "%", "%a", "-", "=", "(", ".", "[", "é")
_ATOMS = {
    **{letter: letter for letter in "aaabbc1 ,%A"},
    ".": "ab1 ,",
    "[ab]": "ab",
    "[^a]": "b1 ",
    "[^,]": "ab1",
    "[0-9]": "012",
    "[a-c1]": "abc1",
    "[]a]": "]a",
    "[[:alpha:]]": "abA",
    "[[:space:]]": " \n",
    "[^[:space:]]": "ab,",
    "[[.comma.]-]": ",-",
    "\\.": ".",
    "\\d": "d",
}
_REPEATS = {"*": (0, 3), "+": (1, 3), "?": (0, 1), "{2}": (2, 2), "{1,3}": (1, 3), "{0,2}": (0, 2), "{2,}": (2, 3)}
_FORMATS = {"": "d", "%u,": "d", "%d,": "d", "%x,": "x", "%X,": "X", "%#x,": "#x", "%.3u,": "03d", "%.2X, ": "02X"}
_SUFFIXES = ("", "", "", "-NEXT", "-NEXT", "-NEXT", "-SAME", "-DAG", "-DAG", "-NOT", "-LABEL", "-EMPTY", "-COUNT-2")
_NOISE = (*"[]{}()|*+?^$\\#@:,-_=%. \t\r\n\0a1", "[[", "]]", "{{", "}}", "\\1", "CHECK:", "COM:", "-NOT", "\udcff")
_FLAGS = (
    "--match-full-lines",
    "--strict-whitespace",
    "--ignore-case",
    "--enable-var-scope",
    "--allow-empty",
    "--allow-deprecated-dag-overlap",
    "--allow-unused-prefixes",
    "--dump-input=always",
    "--dump-input=never",
    "--dump-input-filter=annotation",
    "--dump-input-filter=annotation-full",
    "--dump-input-context=1",
    "--color",
)


class Case(NamedTuple):
    flags: list[str]
    checks: bytes
    input: bytes


def generate(seed: int) -> Case:
    return _Generator(Random(seed)).case()


class _Generator:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._strings: dict[str, str] = {}
        self._numbers: dict[str, tuple[str, int]] = {}
        self._line = 0

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _joined(self, make: Callable[[], _Piece], most: int) -> _Piece:
        pieces = [make() for _ in range(self._random.randint(1, most))]
        return "".join(pattern for pattern, _ in pieces), "".join(text for _, text in pieces)

    def _regex(self, depth: int = 0) -> _Piece:
        branches = [self._joined(lambda: self._repeated(depth), 3) for _ in range(1 + self._chance(0.15 + depth / 4))]
        return "|".join(regex for regex, _ in branches), self._random.choice(branches)[1]

    def _repeated(self, depth: int) -> _Piece:
        choice = self._random.choice
        if self._chance(0.05):
            return choice(("^", "$", "$", "[[:<:]]", "[[:>:]]")), ""
        if self._chance(0.01):
            return choice(("(a|b+)\\1", "(.)(.*)\\2\\1", "(a*)b\\1", "()", "(a)?\\1*")), choice(("aa", "bb", "aba"))
        if depth < 2 and self._chance(0.12):
            inner, text = self._regex(depth + 1)
            atom, texts = f"({inner})", [text]
        else:
            atom = choice([*_ATOMS])
            texts = [*_ATOMS[atom]]
        repeat = choice([*_REPEATS]) if self._chance(0.5) else ""
        return atom + repeat, "".join(
            self._random.choices(texts, k=self._random.randint(*_REPEATS.get(repeat, (1, 1))))
        )

    def _expression(self, depth: int = 0) -> tuple[str, int]:
        choice = self._random.choice
        if depth < 2 and self._chance(0.4):
            (left, a), (right, b) = self._expression(depth + 1), self._expression(depth + 1)
            forms = {"{}+{}": a + b, "({} - ({}))": a - b, "mul({},{})": a * b, "div({}, {})": a // (b or 1)}
            form, value = choice([*forms.items(), ("max({},{})", max(a, b)), ("min({},{})", min(a, b))])
            return form.format(left, right), value
        variables = [(name, value) for name, (_, value) in self._numbers.items()] * 4
        return choice(
            [*variables, ("@LINE", self._line), ("0", 0), ("2", 2), ("-3", -3), ("0x10", 16), (str(2**64), 2**64)]
        )

    def _numeric(self) -> _Piece:
        name, spec = self._random.choice(("N", "M", "$K")), self._random.choice([*_FORMATS])
        if self._chance(0.5):
            expression, value = self._expression()
        else:
            expression, value = "", self._random.choice((0, 1, 12, 255, 2**70))
        defines = self._chance(0.15 if expression else 0.8)
        if defines:
            spec = self._numbers.get(name, (spec, 0))[0]
            self._numbers[name] = spec, value
        return f"[[#{spec}{f'{name}:' * defines}{expression}]]", format(value, _FORMATS[spec])

    def _piece(self) -> _Piece:
        choice, kind = self._random.choice, self._random.random()
        if kind < 0.4:
            word = choice(_WORDS)
            return word, word
        if kind < 0.5:
            return self._numeric() if self._chance(0.9) else ("[[@LINE+1]]", str(self._line + 1))
        if kind < 0.65 and (self._strings or self._chance(0.1)):
            name = choice([*self._strings] or ["X"])
            return f"[[{name}]]", self._strings.get(name, "")
        common = ((".*", "a b"), ("%.*", "%a"), ("[0-9]+", "12"), (".+", "1,"), ("[a-z]*", "ab"))
        regex, text = choice(common) if self._chance(0.4) else self._regex()
        if kind < 0.82:
            return "{{" + (f"({regex})" if regex.endswith("}") else regex) + "}}", text
        name = choice(("X", "Y", "$G"))
        self._strings[name] = text
        return f"[[{name}:{regex}]]", text

    def _damaged(self, text: str, noise: tuple[str, ...]) -> str:
        at = self._random.randint(0, len(text))
        return text[:at] + self._random.choice((*noise, "", "")) + text[at + self._random.randint(0, 2) :]

    def _flags(self) -> list[str]:
        flags = [flag for flag in _FLAGS if self._chance(0.1)]
        flags += self._random.choice(([], ["-v"], ["-vv"], ["-vv", "--dump-input=always"]))
        if self._chance(0.15):
            self._strings["X"], self._numbers["N"] = "ab", ("%x,", 31)
            flags += [
                self._damaged(flag, _NOISE[:17]) if self._chance(0.1) else flag for flag in ("X=ab", "#%x,N=30+1")
            ]
            flags[-2:] = [f"-D{definition}" for definition in flags[-2:]]
        if self._chance(0.1):
            flags.append(f"--implicit-check-not={self._joined(self._piece, 2)[0]}")
        return flags

    def case(self) -> Case:
        random, flags, prefixes = self._random, self._flags(), ["CHECK"]
        if self._chance(0.15):
            prefixes.append(random.choice(("CHECK-A", "B", "CHECK2")))
            flags.append(f"--check-prefixes={','.join(prefixes)}")
        checks, lines, unordered = "", ["a"] * self._chance(0.3), 0.8 * self._chance(0.1)
        for self._line in range(1, random.randint(2, 9)):
            suffix = random.choice(_SUFFIXES) if self._line > 1 or self._chance(0.1) else ""
            suffix = "-DAG" if self._chance(unordered) else suffix
            if suffix == "-DAG" and self._chance(0.3):
                pattern, text = random.choice((("a", "a"), ("a", "aa"), ("[[X:a+]]", "aa"), ("{{a|ab}}", "ab")))
            elif suffix == "-LABEL" and self._chance(0.95):
                pattern, text = f"f{self._line}{random.choice(('', '{{.*}}'))}:", f"f{self._line}:"
            else:
                pattern, text = ("", "") if suffix == "-EMPTY" else self._joined(self._piece, 4)
            modifier = "{LITERAL}" * self._chance(0.02)
            checks += f"; {random.choice(prefixes)}{suffix}{modifier}:{' ' * self._chance(0.8)}{pattern}\n"
            if self._chance(0.2) and suffix != "-EMPTY":
                text = random.choice(_WORDS) * self._chance(0.5) + text + random.choice(_WORDS)
            if suffix == "-SAME" and lines:
                lines[-1] += text
            elif suffix != "-NOT" or self._chance(0.2):
                at = len(lines) - (suffix == "-DAG" and self._chance(0.4))
                lines[at:at] = [text] * (1 + (suffix == "-COUNT-2" or self._chance(0.05)))
            if self._chance(0.08):
                lines += [
                    "".join(random.choices(_WORDS, k=random.choice((3, 30, 30, 400))))
                    for _ in range(random.choice((1, 15)))
                ]
        text = "".join(line + "\n" for line in lines)
        if "--ignore-case" in flags and self._chance(0.5):
            text = "".join(letter.swapcase() if self._chance(0.3) else letter for letter in text)
        while self._chance(0.2):
            checks = self._damaged(checks, _NOISE)
        while self._chance(0.25):
            text = self._damaged(text, (*_WORDS, "\n", "\r\n", "\r", "\t", "  ", "\0", "\udcff"))
        return Case(flags, *(part.encode(errors="surrogateescape") for part in (checks, text)))
