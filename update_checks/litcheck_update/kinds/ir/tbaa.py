"""From version 6, the variable of a TBAA tag is named after the type that it accesses."""

import re

_TAG_USE = re.compile(r"!tbaa !(\d+)")
_NODE = re.compile(r"^!(\d+) = (?:distinct )?!\{(.*)\}$", re.MULTILINE)


def access_types(output: str) -> dict[str, str]:
    """From a tag's number to a word for its variable. Empty if the output has tags of the newer struct-path format."""
    tags = set(_TAG_USE.findall(output))
    nodes = dict(_NODE.findall(output)) if tags else {}
    words = {}
    for tag in tags:
        operands = nodes.get(tag, "").split(",")
        type_node = nodes.get(operands[1].strip()[1:], "") if len(operands) > 1 else ""
        name = re.fullmatch(r'!"(.*)"', type_node.partition(",")[0])
        if not name:
            return {}
        words[tag] = re.sub(r"[^A-Z0-9_]|\A(?=\d)", "_", _word(name[1]).upper())
    return words


def _word(type_name: str) -> str:
    if type_name.startswith("p") and " " in type_name:
        pointee = type_name.partition(" ")[2]
        return "charptr" if pointee.startswith("omnipotent") else f"{pointee}ptr"
    if type_name.startswith("any"):
        return "anyptr"
    return "char" if type_name.startswith("omnipotent") else type_name
