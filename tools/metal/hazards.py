"""Valid MSL that loses Direct3D's meaning, or that is known to fail on some GPUs or in some pipelines."""

import re
from typing import Iterable, Iterator

from rules import Fault, has, threadgroup_variables
from source import Unit

WAVE_LIMITS = ("simd_min", "simd_max")


def check(unit: Unit) -> list[Fault]:
    return sorted({*check_math_mode(unit), *check_variables(unit), *check_targets(unit), *check_words(unit),
                   *check_switches(unit), *check_divisions(unit)})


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


def check_switches(unit: Unit) -> Iterator[Fault]:
    words = unit.words
    for function in unit.functions:
        for token in function.tokens:
            if words[token] != "switch":
                continue
            body = unit.closers.get(token + 1, token) + 1
            end = unit.closers.get(body, body)
            rest = words[end + 1:function.tokens.stop]
            if set(rest) <= {"}"} or (rest[0] == "return" and rest.count(";") == 1):
                continue
            for inner in unit.outer(body + 1, end):
                if words[inner] == "return" and words[inner - 1] not in (")", "else"):
                    yield inner, "a case that returns past the code after its switch can crash Apple's compiler"


def check_divisions(unit: Unit) -> Iterator[Fault]:
    """Finds the fault only where it is written as one expression, in a file whose integers all have 32 bits."""
    words = unit.words
    if any(re.fullmatch(r"u?(long|short)\d?", word) for word in words):
        return
    for start in (token for function in unit.functions for token in function.tokens if words[token] == "("):
        end = unit.closers.get(start, start)
        is_call = words[start - 1].isidentifier() and words[start - 1] != "return"
        if is_call or words[end + 1] not in ("/", "%") or not needs_division(words[end + 2]):
            continue
        if re.fullmatch(r"\(+[\w.]+\*[\w.]+\)?>>\w+\)", unit.join(range(start, end + 1))):
            yield start, "Apple's GPUs divide the upper bits of a product wrongly"


def needs_division(word: str) -> bool:
    """Whether it is a number other than a power of two."""
    number = re.fullmatch(r"(0x[\dA-Fa-f]+|[1-9]\d*)u?", word)
    return number is not None and bin(int(number[1], 0)).count("1") > 1


def ends_with_parent(unit: Unit, bracket: int) -> bool:
    return unit.words[unit.closers.get(bracket, bracket) + 1] == ")"


def check_words(unit: Unit) -> Iterator[Fault]:
    words = unit.words
    for token, word in enumerate(words):
        if word == "gradientcube":
            yield token, "Apple's GPUs misread the gradients of a cube"
        elif word in WAVE_LIMITS and words[token + 2] in WAVE_LIMITS and ends_with_parent(unit, token + 3):
            yield token, "a SIMD group's minimum or maximum of another crashes AMD's compiler"
        elif word == "volatile" and "constant" in words[token:token + 3] and "fragment" in words:
            yield token, "a volatile constant disturbs the derivatives of a fragment function"
        elif word in ("short", "ushort", "half") and words[token - 2:token + 3] == ["(", "device", word, "*", ")"]:
            if words[token + 3] != "&":
                yield token, "a 16-bit access through a pointer to words breaks C++'s aliasing rule"
