"""Restates MSL as what clang takes, line for line. The rules have been checked, so attributes can go."""

import json
import re
from pathlib import Path

from rules import TABLE_SIZES, THREADGROUP_BYTES, has, threadgroup_variables
from source import STAGES, Function, Unit, Variable

FLOAT_LITERAL = re.compile(r"((?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)([hH]?)")


class NotRunnable(Exception):
    pass


class Edit:
    def __init__(self, unit: Unit):
        self.unit = unit
        self.words = list(unit.words)

    def erase(self, first: int, last: int) -> None:
        self.words[first:last + 1] = [""] * (last + 1 - first)

    def text(self, path: Path) -> str:
        parts, position = [f"#line 1 {json.dumps(str(path), ensure_ascii=False)}\n"], 0
        for word, (start, end) in zip(self.words, self.unit.spans):
            parts += [self.unit.text[position:start], word]
            position = end
        return "".join(parts)


def plain_cpp(unit: Unit) -> Edit:
    edit = Edit(unit)
    for token, word in enumerate(unit.words):
        if word == "[[" and token in unit.closers:
            edit.erase(token, unit.closers[token])
            if unit.words[token + 1] == "function_constant":
                edit.words[token] = "= {}"
        elif word == "coherent":
            edit.erase(token, unit.closers.get(token + 1, token))
        elif word in STAGES[:3]:
            edit.words[token] = ""
        elif word[:1] in "0123456789." and (literal := FLOAT_LITERAL.fullmatch(word)):
            edit.words[token] = literal[1] + ("f16" if literal[2] else "f")
    return edit


def for_checking(unit: Unit, path: Path) -> str:
    edit = plain_cpp(unit)
    for declaration in unit.globals:
        edit.words[unit.words.index("constant", declaration.start)] = "const __global"
    sizes = []
    for start, end in threadgroup_variables(unit):
        # Only OpenCL's own kernels may declare such a variable, but any function may have a reference to one.
        name = [token for token in unit.outer(start, end) if unit.words[token] not in ("[", "[[")][-1]
        alias = f"threadgroup_type_{start}"
        edit.words[start], edit.words[name] = "typedef", alias
        edit.words[end] = f"; threadgroup {alias}& {unit.words[name]} = *(threadgroup {alias}*)4;"
        sizes.append(f"sizeof({alias})")
        edit.words[end] += f' static_assert({" + ".join(sizes)} <= {THREADGROUP_BYTES}, "too much threadgroup memory");'
    for token, word in enumerate(unit.words):
        if word == "?":
            load_arms(edit, token)
        elif word in ("constant", "object_data") and unit.words[token + 1] == "{":
            retarget_method(edit, token)
    return edit.text(path)


def retarget_method(edit: Edit, qualifier: int) -> None:
    """C++ for OpenCL takes only its own address spaces after a method's parameters. The method and the reference that
    it returns become generic; where that would declare it twice, they become __constant, which no object is."""
    words, token = edit.unit.words, qualifier
    stand_in = "__constant" if words[qualifier] == "object_data" and words[qualifier - 1] == "const" else "__generic"
    while words[token] not in ("{", "}", ";"):
        if words[token] == words[qualifier]:
            edit.words[token] = stand_in
        token -= 1


def load_arms(edit: Edit, question: int) -> None:
    """Makes both arms of `?:` values, since as l-values they would need to be in one address space."""
    unit, pending, templates, colon = edit.unit, 0, 0, None
    for token in unit.outer(question + 1, len(unit.words)):
        word = unit.words[token]
        if word == "<" and unit.words[token - 1] in unit.templates:
            templates += 1
        elif templates > 0:
            templates -= word == ">"
        elif word == "?":
            pending += 1
        elif word == ":" and pending > 0:
            pending -= 1
        elif word == ":" and colon is None:
            colon = token
        elif word in (":", ",", ";", ")", "]", "}", ""):
            break
    if colon is not None:
        edit.words[question] += " ::metal::detail::value("
        edit.words[colon] += " ::metal::detail::value("
        edit.words[colon] = ")" + edit.words[colon]
        edit.words[token] = ")" + edit.words[token]


def for_running(unit: Unit, path: Path) -> str:
    entries = unit.entry_points()
    if len(entries) != 1 or entries[0].stage not in STAGES[:3] or has(entries[0], "patch"):
        raise NotRunnable(f"{path} must have exactly one entry point: a kernel, or a plain vertex or fragment function")
    edit = plain_cpp(unit)
    for start, _ in threadgroup_variables(unit):
        edit.words[start] = "static"  # One threadgroup runs at a time.
    return edit.text(path) + launcher(unit, entries[0])


def varying(variable: Variable) -> str:
    """A metal_cpu::Varying."""
    name, arguments, _ = variable.attributes[0]
    attribute = f"{name}({arguments})" if arguments else name
    if any(other.name == "index" for other in variable.attributes):
        attribute += " second source"
    interpolant = re.fullmatch(r"interpolant<(\w+),.*", variable.type)
    no_perspective = "no_perspective" in variable.type + "".join(other.name for other in variable.attributes)
    flat = has(variable, "flat") or not re.search("float|half", variable.type)
    fields = (attribute, interpolant[1] if interpolant else variable.type, flat, no_perspective)
    return "{" + ", ".join(map(json.dumps, fields)) + "}"


def argument(unit: Unit, entry: Function, parameter: Variable) -> str:
    name, index, _ = parameter.attributes[0]
    type_name = re.sub(r"\bcoherent\b", "", parameter.type)
    if name == "buffer":
        return f"::metal::detail::load_buffer<{type_name}>(runtime_->buffer[{index}])"
    if name in TABLE_SIZES:
        return f"::metal::detail::load<{type_name}>(&runtime_->{name}[{index}])"
    if name == "stage_in":
        return "{" + ", ".join(argument(unit, entry, member) for member in unit.structs[type_name]) + "}"
    if entry.stage == "kernel" or name.endswith("simdgroup"):
        return f"::metal::detail::load<{type_name}>(&thread_->{name})"
    return f"::metal::detail::load_input<{type_name}>({varying(parameter)})"


def launcher(unit: Unit, entry: Function) -> str:
    call = f"::{entry.name}({', '.join(argument(unit, entry, parameter) for parameter in entry.parameters)});"
    if outputs := unit.structs.get(entry.result):
        call = f"auto result_ = {call}" + "".join(
            f"\n  ::metal::detail::store_output({varying(output)}, result_.{output.name});" for output in outputs)
    return f"""
extern "C" __attribute__((visibility("default")))
void run_thread(const metal_cpu::Runtime* runtime_, const metal_cpu::Thread* thread_) {{
  ::metal::detail::runtime = runtime_;
  {call}
}}
"""
