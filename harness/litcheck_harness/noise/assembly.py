"""What the assembly of all targets has in common: labels, comments and directives."""

import re
from collections.abc import Sequence
from dataclasses import replace

from litcheck_harness.noise.program import BlockLabel, Instruction, NoProofError, Statement, barrier, unknown
from litcheck_harness.noise.targets.target import InstructionSet

_LABEL = re.compile(r'([\w.$@]+|"[^"]*"):')
_BLOCK = re.compile(r"(?<![\w.])\.?L?BB\d+_\d+\b")
_NAMES_AN_INSTRUCTION = re.compile(r"(?:\.Lpcrel_hi|Lloh)\d+:")
_SAYS_NOTHING_NEW = re.compile(
    r"%bb\.\d+:.*|kill: .*|implicit-def: .*|=> ?This (?:Inner )?Loop Header.*|in Loop: .*|(?:Parent|Child) Loop .*"
)
_INLINE_ASSEMBLY = re.compile(r"APP|ASMSTART|InlineAsm Start")
_NAMES_FRAME_POINTER = re.compile(r"\.cfi_def_cfa(?:_register)? (?!%?[erw]?sp\b)")
_EMITS_NO_CODE = re.compile(r"\.(?:cfi_\w+|seh_\w+|p2align|loc|file|loh|type|size)\b")


def read_assembly(code: Sequence[str], target: InstructionSet) -> list[Statement]:
    statements: list[Statement] = []
    for line in code:
        text, *comments = target.comment.split(line, maxsplit=1)
        text, comment = text.strip(), "".join(comments).strip()
        if label := _LABEL.fullmatch(text):
            statements.append(BlockLabel(label[1]))
            if not _BLOCK.fullmatch(label[1]):
                statements.append(_named_place(text))
        elif _NAMES_FRAME_POINTER.match(text):
            statements.append(_named_place(text))
        elif _EMITS_NO_CODE.match(text):
            statements.append(barrier(line))
        elif text:
            statements.append(_instruction(text, comment, target))
        elif _INLINE_ASSEMBLY.search(comment):
            raise NoProofError("the proof does not know inline assembly")
        elif not _SAYS_NOTHING_NEW.fullmatch(comment):
            statements.append(target.remark(comment))
    return target.finished(_with_jumps_resolved(statements))


def _named_place(label: str) -> Instruction:
    """A table that the checks do not show may lead here or read registers here: for unwinding, or a stack map."""
    if _NAMES_AN_INSTRUCTION.fullmatch(label):
        return barrier(label)
    return replace(barrier(label), scratch=InstructionSet.DEAD_AT_CALLS)


def _instruction(text: str, comment: str, target: InstructionSet) -> Instruction:
    instruction = target.instruction(text)
    shape = instruction.shape
    if instruction.targets:
        shape = _BLOCK.sub("_", shape)
    elif _BLOCK.search(text):
        raise unknown(text)  # It takes the address of a block.
    # A comment may hold a fact that the instruction does not, such as the constant that it loads.
    return replace(instruction, shape=f"{shape} # {target.comment_shape(comment)}")


def _with_jumps_resolved(statements: Sequence[Statement]) -> list[Statement]:
    """A jump to anything but a block is a tail call. It may be one to the function itself."""
    labels = {statement.name for statement in statements if isinstance(statement, BlockLabel)}
    has_blocks = any(_BLOCK.fullmatch(label) for label in labels)
    resolved = []
    for statement in statements:
        if isinstance(statement, Instruction) and statement.targets and not _BLOCK.fullmatch(statement.targets[0]):
            (name,) = statement.targets
            if name == InstructionSet.INDIRECT and has_blocks:
                raise NoProofError(f"the checks do not say where `{statement.text}` leads")
            targets = (name,) if name in labels else ()
            statement = replace(statement, targets=targets, scratch=InstructionSet.DEAD_AT_CALLS)
        resolved.append(statement)
    return resolved
