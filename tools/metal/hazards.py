"""Valid MSL that loses Direct3D's meaning, or that is known to fail on some GPUs or in some pipelines."""

import re
from typing import Iterable, Iterator

from rules import Fault, has, threadgroup_variables
from source import Unit


def check(unit: Unit) -> list[Fault]:
    return sorted({*check_math_mode(unit), *check_variables(unit), *check_targets(unit), *check_words(unit)})


def check_math_mode(unit: Unit) -> Iterator[Fault]:
    before_library = unit.text.partition("<metal_stdlib>")[0]
    if any(word.startswith(("float", "half")) for word in unit.words) and "METAL fp math_mode" not in before_library:
        yield 0, "no math_mode pragma comes before <metal_stdlib>, and the default mode has no NaN or infinity"


def holds(unit: Unit, words: Iterable[str], pattern: str) -> bool:
    """Whether the words name such a type, or a struct that has one in it."""
    pending, seen = list(words), set()
    while pending:
        word = pending.pop()
        if re.fullmatch(pattern, word):
            return True
        if word not in seen:
            seen.add(word)
            pending += [part for member in unit.structs.get(word, []) for part in re.findall(r"\w+", member.type)]
    return False


def check_variables(unit: Unit) -> Iterator[Fault]:
    for declaration in unit.globals:
        if holds(unit, unit.words[declaration.start:declaration.stop], r"(float|half)\dx\d"):
            yield declaration.start, "a matrix at program scope needs a global constructor, which Metal cannot link"
    mesh_outputs = {word for token, word in enumerate(unit.words) if "mesh" in unit.words[max(token - 4, 0):token]}
    for start, end in threadgroup_variables(unit):
        if holds(unit, set(unit.words[start:end]) - mesh_outputs, r"bool\d?"):
            yield start, "a bool in threadgroup memory crashes some compilers"


def check_targets(unit: Unit) -> Iterator[Fault]:
    for entry in unit.entry_points():
        for member in unit.structs.get(entry.result, []):
            if has(member, "color") and not member.type.endswith("4"):
                yield member.token, "a colour output with fewer components than its attachment fails pipeline creation"


def check_words(unit: Unit) -> Iterator[Fault]:
    words = unit.words
    for token, word in enumerate(words):
        if word == "gradientcube":
            yield token, "Apple's GPUs misread the gradients of a cube"
        elif word in ("short", "ushort", "half") and words[token - 2:token + 3] == ["(", "device", word, "*", ")"]:
            if words[token + 3] != "&":
                yield token, "a 16-bit access through a pointer to words breaks C++'s aliasing rule"
