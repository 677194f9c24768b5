"""Rewrites the text of a RUN line to compile for another target, and leaves the rest of it as it is spelt."""

import re
import shlex
from collections.abc import Callable, Collection, Sequence

from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.suite.script import RunLine
from litcheck_harness.targets.compilations import reads_ir
from litcheck_harness.targets.declared import Compilation, declaration
from litcheck_harness.targets.processors import processor_in, with_processor
from litcheck_harness.targets.target import CPU_FLAGS, FEATURE_FLAGS, SELECTORS, TRIPLE_FLAGS, Target, read_target
from litcheck_update.retargeting.wanted import Axis, Wanted

_QUOTED = r"""'[^']*'|"[^"]*\""""
_LEAD = r"(?:^|\n).*?RUN:"
_COMMAND = re.compile(rf"(?:{_LEAD}|{_QUOTED}|>&|&>|[^|&;])+")
_GAP = rf"(?:[ \t]*\\{_LEAD})?[ \t]+"
_REDIRECTION = re.compile(rf"{_QUOTED}|{_LEAD}|(?P<start>\s+\d?[<>]|\s*\\?\s*\Z)")
_TRIPLE_FLAGS = (*TRIPLE_FLAGS, "target")


def _flag(names: Collection[str]) -> re.Pattern[str]:
    """With the blank before it."""
    spelt = "|".join(map(re.escape, names))
    return re.compile(rf"(?P<flag>[ \t]+--?(?:{spelt})(?:=|{_GAP}))(?P<quote>['\"]?)(?P<value>[^\s'\"\\]*)(?P=quote)")


def _switch(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<flag>[ \t]+--?{re.escape(name)})(?P<value>=[^\s\\]+)?(?![^\s\\])")


def retargeted(text: str, line: RunLine, old: Compilation, wanted: Wanted, axis: Axis) -> str:
    """The flags that the text spells out are changed where they are. The others are added to the compiler's command."""
    spans = [found.span() for found in _COMMAND.finditer(text)]
    commands = [text[start:end] for start, end in spans]
    tools = [command.words for command in line.commands]
    if len(tools) != len(commands):
        tools = [tuple(command.rpartition("RUN:")[2].split()) or ("",) for command in commands]
    others = [at for at, words in enumerate(tools) if not any(map(is_checker, words[:2]))]
    compilers = (
        [at for at in others if tools[at] == tuple(old.words)]
        or [at for at in others if read_target(tools[at])]
        or [at for at in others if reads_ir(tools[at]) or commands[at].rpartition("RUN:")[2].lstrip().startswith("%")]
    )
    editor = _Editor(commands, others, compilers, is_cc1="-cc1" in old.words)
    editor.change(old, wanted, axis)
    for (start, end), command in reversed(list(zip(spans, commands, strict=True))):
        text = text[:start] + command + text[end:]
    return text


class _Editor:
    def __init__(self, commands: list[str], tools: Sequence[int], compilers: Sequence[int], *, is_cc1: bool) -> None:
        self._commands, self._tools, self._compilers, self._is_cc1 = commands, tools, compilers, is_cc1

    def change(self, old: Compilation, wanted: Wanted, axis: Axis) -> None:
        new, was = wanted.stated.target, old.target
        # What makes the model a declared target gives way to what is said of the same matter for the new one.
        outgoing = declaration(next((wanted.declared[name] for name in wanted.names_of(old)), ()))
        if new.triple and (new.architecture != was.architecture or not new.system <= was.system):
            self._set_triple(new.triple, keeps_system="-" not in new.triple)
        if new.cpu:
            self._set_cpu(new.cpu, was)
        elif axis is Axis.ARCHITECTURE and outgoing.target.cpu:
            self._replace(_flag(CPU_FLAGS), lambda _: "")
        dropped = outgoing.target.features if new.features or axis is Axis.ARCHITECTURE else frozenset()
        if dropped - new.features or new.features - was.features:
            self._set_features(dropped - new.features, new.features - was.features)
        if new.abi not in ("", was.abi) and not self._set_value(("target-abi", "mabi"), new.abi):
            self._add(f"-target-abi={new.abi}")
        for name in SELECTORS:
            is_on = name == new.selector
            if (new.selector or name in wanted.stated.off) and is_on != (name == was.selector):
                self._set_switch(name, is_on=is_on)
        if wanted.stated.others:
            self._set_others(wanted, {name for name, _ in outgoing.others | wanted.stated.others})

    def _set_triple(self, triple: str, *, keeps_system: bool) -> None:
        def changed(found: re.Match[str]) -> str:
            return found["flag"] + triple + ("".join(found["value"].partition("-")[1:]) if keeps_system else "")

        if self._replace(_flag(_TRIPLE_FLAGS), changed):
            self._set_value(["march"], triple.partition("-")[0].replace("x86_64", "x86-64"))
        else:
            self._replace(_flag(["march"]), lambda _: "")
            self._add(f"-triple {triple}" if self._is_cc1 else f"-mtriple={triple}")

    def _set_cpu(self, cpu: str, was: Target) -> None:
        def changed(found: re.Match[str]) -> str:
            return found["flag"] + cpu + "".join(found["value"].partition(":")[1:])

        flag = f"-target-cpu {cpu}" if self._is_cc1 else f"-mcpu={cpu}"
        is_in_triple = self._set_cpu_in_triple(cpu, was.triple)
        if not self._replace(_flag(CPU_FLAGS), changed) and not is_in_triple:
            self._add(flag, after=() if was.cpu else (*_TRIPLE_FLAGS, "march"))

    def _set_cpu_in_triple(self, cpu: str, old_triple: str) -> bool:
        """False unless the line's triple names its processor, as `amdgpu9.00` does."""
        triples = []

        def changed(found: re.Match[str]) -> str:
            triples.append(found["value"])
            return found["flag"] + found["quote"] + with_processor(found["value"], cpu) + found["quote"]

        if not self._replace(_flag(_TRIPLE_FLAGS), changed) and processor_in(old_triple):
            # The test's IR or a substitution supplies it.
            triple = with_processor(old_triple, cpu)
            self._add(f"-triple {triple}" if self._is_cc1 else f"-mtriple={triple}")
            return True
        return any(map(processor_in, triples))

    def _set_features(self, dropped: Collection[str], added: Collection[str]) -> None:
        gone = {feature[1:] for feature in (*dropped, *added)}
        due = sorted(added)

        def changed(found: re.Match[str]) -> str:
            kept = [item for item in found["value"].split(",") if item and item.lstrip("+-").lower() not in gone]
            listed = kept if self._is_cc1 else [*kept, *due]
            return found["flag"] + ",".join(listed) if listed else ""

        is_spelt = self._replace(_flag(FEATURE_FLAGS), changed)
        if due and self._is_cc1:
            self._add(" ".join(f"-target-feature {feature}" for feature in due))
        elif due and not is_spelt:
            self._add(f"-mattr={','.join(due)}", after=(*CPU_FLAGS, *_TRIPLE_FLAGS))

    def _set_switch(self, name: str, *, is_on: bool) -> None:
        def changed(found: re.Match[str]) -> str:
            return found["flag"] + ("" if is_on and not found["value"] else f"={is_on:d}")

        if not self._replace(_switch(name), changed):
            self._add(f"-{name}" if is_on else f"-{name}=0", after=(*CPU_FLAGS, *_TRIPLE_FLAGS))

    def _set_others(self, wanted: Wanted, names: Collection[str]) -> None:
        valued = {
            name for flags in wanted.declared.values() for name, value in declaration(flags).others if value != "1"
        }
        for name in sorted(names):
            if name in valued:
                self._replace(_flag([name]), lambda _: "")
            self._replace(_switch(name), lambda _: "")
            self._replace(re.compile(rf"[ \t]+{re.escape(name)}(?!\S)"), lambda _: "")
        own = {name for name, _ in wanted.stated.others}
        words, is_own = [], True
        for word in wanted.flags:
            is_own = word.lstrip("-").partition("=")[0] in own if word.startswith("-") else is_own
            words += [word] if is_own else []
        self._add(shlex.join(words))

    def _set_value(self, names: Collection[str], value: str) -> bool:
        return self._replace(_flag(names), lambda found: found["flag"] + value)

    def _replace(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> bool:
        is_found = False
        for at in self._tools:
            self._commands[at], count = pattern.subn(replacement, self._commands[at])
            is_found |= count > 0
        return is_found

    def _add(self, flags: str, after: Collection[str] = ()) -> None:
        """Else last of all, where it wins over what a substitution supplies."""
        for at in self._compilers:
            command = self._commands[at]
            ends = [found.end() for found in _flag(after).finditer(command)] if after else []
            redirections = (found.start() for found in _REDIRECTION.finditer(command) if found["start"] is not None)
            place = ends[-1] if ends else next(redirections)
            self._commands[at] = f"{command[:place]} {flags}{command[place:]}"
