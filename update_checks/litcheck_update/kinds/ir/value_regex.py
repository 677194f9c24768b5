"""--replace-value-regex: checks text that matches a pattern by that pattern, with its groups filled in."""

import re
from collections.abc import Sequence

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?P<\w+>|\(\?:|.", re.DOTALL)
_CLASSES = {r"\d": "0-9", r"\w": "A-Za-z0-9_", r"\s": " "}
_REGEX_OF_A_CHECK = re.compile(r"(\{\{.*?\}\}(?!\}))")


def replace_values(text: str, patterns: Sequence[str]) -> str:
    for pattern in patterns:
        pieces = _REGEX_OF_A_CHECK.split(text)
        pieces[::2] = [re.sub(pattern, _specialised, piece) for piece in pieces[::2]]
        text = "".join(pieces)
    return text


def replace_in_name(name: str, patterns: Sequence[str]) -> str:
    for pattern in patterns:
        if re.match(pattern, name):
            name = replace_values(name, [pattern])
    return name


def _specialised(found: re.Match[str]) -> str:
    if not found[0]:
        return ""
    kept: list[str] = []
    group = depth_in_group = 0
    for token in _TOKEN.findall(found.re.pattern):
        captures = token == "(" or token.startswith("(?P<")
        group += captures
        if depth_in_group:
            depth_in_group += token.startswith("(") - (token == ")")
        elif captures:
            depth_in_group = 1
            kept.append(re.escape(found[group] or "") or "()")
        else:
            kept.append(_in_posix(token))
    return "{{" + "".join(kept) + ("()}}" if kept[-1].endswith("}") else "}}")


def _in_posix(token: str) -> str:
    if token in _CLASSES:
        return f"[{_CLASSES[token]}]"
    if token.lower() in _CLASSES:
        return f"[^{_CLASSES[token.lower()]}]"
    if token.startswith("["):
        return re.sub(r"\\[dws]", lambda shorthand: _CLASSES[shorthand[0]], token)
    return "(" if token == "(?:" else token
