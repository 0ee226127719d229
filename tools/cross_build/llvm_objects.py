"""Which of LLVM's object files hlsl2x and its tests can need. That is about a third of those in their libraries.

Debian's own archives tell which object refers to which, and the same holds on other systems.
"""

import re
from collections import defaultdict
from pathlib import Path

from .steps import ROOT, output

DEBIAN_ARCHIVES = Path("/usr/lib/llvm-22/lib")
# What differs by system is in these, so Debian's archives do not tell all that they refer to.
WHOLE_LIBRARIES = ["Demangle", "Support", "SupportLSP"]

Member = tuple[str, str]  # A library, and the name of a source file in it without its ending.


def words_in(folders: list[str], file_pattern: str, pattern: str) -> set[str]:
    files = (file for folder in folders for file in (ROOT / folder).rglob(file_pattern) if file.is_file())
    return {word for file in files for found in re.findall(pattern, file.read_text()) for word in found.split()}


def linked_libraries() -> list[str]:
    pattern = r"hlsl2x_llvm_archives\(\w+ ([^)]*)\)"
    folders = ["src", "tools/hlsl2x", "tests"]
    named = words_in(folders, "CMakeLists.txt", pattern) | words_in(folders, "*.cmake", pattern)
    return sorted({*WHOLE_LIBRARIES, *named})


def needed_members() -> set[Member]:
    definers: dict[str, list[Member]] = defaultdict(list)
    references: dict[Member, list[str]] = defaultdict(list)
    for library in linked_libraries():
        listing = output("llvm-nm-22", "--quiet", "-AgP", DEBIAN_ARCHIVES / f"libLLVM{library}.a")
        for name, symbol, kind in re.findall(r"\[([^.\]]+)[^\]]*\]: (\S+) (\w)", listing):
            if kind == "U":
                references[library, name].append(symbol)
            else:
                definers[symbol].append((library, name))

    # A header's functions are in the source file of its name.
    included = words_in(["src", "tools/hlsl2x", "tests"], "*.[ch]*", r"#include <llvm/(?:\w+/)+(\w+)\.h>")
    needed = {member for member in references if member[1] in included or member[0] in WHOLE_LIBRARIES}
    waiting = sorted(needed)
    while waiting:
        for symbol in references[waiting.pop()]:
            if definers[symbol] and needed.isdisjoint(definers[symbol]):
                needed.add(definers[symbol][0])
                waiting.append(definers[symbol][0])
    return needed
