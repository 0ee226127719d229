"""The rules of Metal that C++ does not have: attributes, entry points, and where variables may live."""

import re
from typing import Iterator, NamedTuple

from source import ADDRESS_SPACES, STAGES, Attribute, Function, Unit, Variable

Fault = tuple[int, str]
Claim = tuple[str | int, ...]

INDEX = r"uint|ushort"
POSITION = r"(uint|ushort)[23]?"
FLOATS = r"(float|half)[234]?"
NUMBERS = r"(float|half|u?int|u?short|u?char)[234]?"
VARYING = rf"{NUMBERS}|interpolant<{FLOATS},.*>"
GROUPS = "kernel mesh object"
ENTRIES = "vertex fragment " + GROUPS


class Rule(NamedTuple):
    """A place is a stage, for its parameters, or the role of a struct, for its members."""
    places: str
    types: str
    arguments: str = ""
    since: int = 210


RULES = {
    "buffer": Rule(ENTRIES, r".*\b(device|constant)\b.*[*&]|.*acceleration_structure.*", r"\d+"),
    "texture": Rule(ENTRIES, r"(const )?(array<)?(texture|depth)\w+<.*", r"\d+"),
    "sampler": Rule(ENTRIES, r"(const )?(sampler|array<sampler,.*)", r"\d+"),
    "raster_order_group": Rule("fragment", r".*", r"\d+"),
    "stage_in": Rule("vertex fragment kernel", r"\w+"),
    "threadgroup": Rule(GROUPS, r"threadgroup .*[*&]", r"\d+"),
    "patch_id": Rule("vertex", INDEX),
    "position_in_patch": Rule("vertex", r"float[23]"),
    "payload": Rule("mesh object", r".*\bobject_data\b.*[*&]", since=300),
    "vertex_id": Rule("vertex", INDEX),
    "instance_id": Rule("vertex", INDEX),
    "base_vertex": Rule("vertex", INDEX),
    "base_instance": Rule("vertex", INDEX),
    "amplification_id": Rule("vertex fragment mesh object", INDEX, since=230),
    "thread_position_in_grid": Rule(GROUPS, POSITION),
    "thread_position_in_threadgroup": Rule(GROUPS, POSITION),
    "threadgroup_position_in_grid": Rule(GROUPS, POSITION),
    "threadgroups_per_grid": Rule(GROUPS, POSITION),
    "threads_per_threadgroup": Rule(GROUPS, POSITION),
    "thread_index_in_threadgroup": Rule(GROUPS, INDEX),
    "simdgroup_index_in_threadgroup": Rule(GROUPS, INDEX),
    "simdgroups_per_threadgroup": Rule(GROUPS, INDEX),
    "thread_execution_width": Rule(GROUPS, INDEX),
    "thread_index_in_simdgroup": Rule("fragment " + GROUPS, INDEX),
    "threads_per_simdgroup": Rule("fragment " + GROUPS, INDEX),
    "front_facing": Rule("fragment fragment-input", r"bool"),
    "point_coord": Rule("fragment", r"float2"),
    "sample_id": Rule("fragment", INDEX),
    "sample_mask": Rule("fragment fragment-output", r"uint"),
    "barycentric_coord": Rule("fragment fragment-input", r"float[23]?", since=220),
    "primitive_id": Rule("fragment fragment-input mesh-primitive", r"uint", since=220),
    "primitive_culled": Rule("mesh-primitive", r"bool"),
    "position": Rule("vertex-output fragment fragment-input", r"float4"),
    "invariant": Rule("vertex-output", r"float4"),
    "point_size": Rule("vertex-output", r"float"),
    "clip_distance": Rule("vertex-output", r"float(\[\])?"),
    "render_target_array_index": Rule("vertex-output mesh-primitive fragment fragment-input", INDEX),
    "viewport_array_index": Rule("vertex-output mesh-primitive fragment fragment-input", INDEX),
    "attribute": Rule("vertex-input kernel-input", NUMBERS, r"[12]?\d|30"),
    "user": Rule("vertex-output mesh-primitive fragment-input", VARYING, r"\w+"),
    "color": Rule("fragment fragment-output", NUMBERS, r"[0-7]"),
    "index": Rule("fragment-output", NUMBERS, r"[01]"),
    "depth": Rule("fragment-output", r"float", r"any|greater|less"),
    "stencil": Rule("fragment-output", r"uint"),
    "flat": Rule("fragment-input", NUMBERS),
    **{f"{where}_{how}": Rule("fragment-input", FLOATS)
       for where in ("center", "centroid", "sample") for how in ("perspective", "no_perspective")},
}
# These go beside another attribute, or may be repeated among the members of a struct.
MODIFIERS = re.compile(r"flat|\w+_perspective|index|invariant|raster_order_group|maybe_unused")
FUNCTION_ATTRIBUTES = {"early_fragment_tests": "fragment", "patch": "vertex",
                       "max_total_threads_per_threadgroup": GROUPS, **{stage: stage for stage in STAGES}}
OTHER_ATTRIBUTES = {"id", "function_constant", "maybe_unused", "fallthrough", "clang"}
TABLE_SIZES = {"buffer": 31, "texture": 128, "sampler": 16}
THREADGROUP_BYTES = 32768  # on every Apple GPU
FORBIDDEN = {"double", "goto", "new", "delete", "throw", "try", "catch", "virtual", "register", "thread_local",
             "dynamic_cast", "typeid"}
FRAGMENT_FUNCTIONS = {"dfdx", "dfdy", "fwidth", "discard_fragment", "get_sample_position", "simd_is_helper_thread",
                      "calculate_clamped_lod", "calculate_unclamped_lod"}


def check(unit: Unit, version: int) -> list[Fault]:
    faults = [*check_words(unit, version), *check_globals(unit)]
    if not re.search(r"#\s*include\s*<metal_stdlib>", unit.text):
        faults.append((0, "<metal_stdlib> is not included"))
    for function in unit.functions:
        faults += check_function(unit, function)
        if function.stage:
            faults += check_entry_point(unit, function, version)
    return sorted(set(faults))


def check_words(unit: Unit, version: int) -> Iterator[Fault]:
    stages = {function.stage for function in unit.entry_points()}
    known = RULES.keys() | FUNCTION_ATTRIBUTES.keys() | OTHER_ATTRIBUTES
    words = unit.words
    for token, word in enumerate(words):
        if word in FORBIDDEN or (word == "long" and words[token + 1] == "long"):
            yield token, f"Metal has no '{word}'"
        elif word == "coherent" and version < 320:
            yield token, "'coherent' needs MSL 3.2"
        elif word == "[[" and words[token + 1] not in known:
            yield token, f"unknown attribute '{words[token + 1]}'"
        elif word in FRAGMENT_FUNCTIONS and words[token + 1] == "(" and stages and "fragment" not in stages:
            yield token, f"only fragment functions may call '{word}'"
        elif word == "threadgroup_barrier" and stages and not stages & set(GROUPS.split()):
            yield token, f"only functions with threadgroups may call '{word}'"


def check_globals(unit: Unit) -> Iterator[Fault]:
    for declaration in unit.globals:
        words = [unit.words[token] for token in unit.outer(declaration.start, declaration.stop)]
        if "constant" not in words:
            yield declaration.start, "a program-scope variable must be in the constant address space"
        elif "=" not in words and "function_constant" not in unit.words[declaration.start:declaration.stop]:
            yield declaration.start, "a constant needs an initialiser"


def check_function(unit: Unit, function: Function) -> Iterator[Fault]:
    if function.name == "main":
        yield function.tokens.start, "a function cannot be called 'main'"
    for attribute in function.attributes:
        if function.stage not in FUNCTION_ATTRIBUTES.get(attribute.name, "").split():
            yield attribute.token, f"'{attribute.name}' does not apply to this function"
    for parameter in function.parameters:
        if parameter.type.endswith(("&", "*")) and not set(re.findall(r"\w+", parameter.type)) & set(ADDRESS_SPACES):
            yield parameter.token, f"'{parameter.name}' needs an address space"
        if parameter.attributes and not function.stage:
            yield parameter.token, "only the parameters of an entry point have attributes"
    for token in function.tokens[1:]:
        word = unit.words[token]
        if word in STAGES[:3] and unit.words[token + 1] != function.result and unit.words[token - 1] != "[[":
            yield token, f"'{word}' is a keyword"
        if word == function.name and unit.words[token + 1] == "(" and is_recursion(unit, function, token):
            yield token, f"'{word}' calls itself"
        if unit.words[token - 1] not in ("{", "}", ";"):
            continue
        if word == "static":
            yield token, "a local variable cannot be static"
        elif word == "threadgroup" and (end := threadgroup_variable_end(unit, token)):
            if function.stage not in GROUPS.split():
                yield token, "only kernel, mesh and object functions may declare threadgroup variables"
            if "=" in unit.words[token:end]:
                yield token, "a threadgroup variable cannot have an initialiser"


def is_recursion(unit: Unit, function: Function, token: int) -> bool:
    in_body = "{" in unit.words[function.tokens.start:token] and unit.words[token - 1] not in (".", "::")
    return in_body and sum(other.name == function.name for other in unit.functions) == 1


def threadgroup_variable_end(unit: Unit, start: int) -> int | None:
    """The semicolon of a statement that starts with `threadgroup`, unless it declares a pointer or a reference."""
    for token in unit.outer(start, len(unit.words)):
        if unit.words[token] in ("&", "*", "("):
            return None
        if unit.words[token] == ";":
            return token
    return None


def threadgroup_variables(unit: Unit) -> Iterator[tuple[int, int]]:
    """The first token and the semicolon of each declaration."""
    for entry in unit.entry_points():
        for token in entry.tokens:
            if unit.words[token] == "threadgroup" and unit.words[token - 1] in ("{", "}", ";"):
                if end := threadgroup_variable_end(unit, token):
                    yield token, end


def check_entry_point(unit: Unit, entry: Function, version: int) -> Iterator[Fault]:
    start = entry.tokens.start
    if entry.stage in ("mesh", "object") and version < 300:
        yield start, f"{entry.stage} functions need MSL 3.0"
    if entry.stage in GROUPS.split() and entry.result != "void":
        yield start, f"a {entry.stage} function must return void"
    elif entry.result in unit.structs:
        members = unit.structs[entry.result]
        yield from check_interface(members, f"{entry.stage}-output", version)
        if entry.stage == "vertex" and not any(has(member, "position") for member in members):
            yield start, "a vertex function must return a position, or void"
        if entry.stage == "vertex" and version < 220 and any("write" in each.type for each in entry.parameters):
            yield start, "before MSL 2.2, a vertex function that writes a texture must return void"
        for output in ("depth", "stencil"):
            if any(has(member, output) for member in members) and has(entry, "early_fragment_tests"):
                yield start, f"a function with early fragment tests cannot write {output}"

    attributed = [parameter for parameter in entry.parameters if parameter.attributes]
    yield from check_interface(attributed, entry.stage, version)
    for parameter in entry.parameters:
        if has(parameter, "stage_in"):
            yield from check_interface(stage_inputs(unit, parameter.type), f"{entry.stage}-input", version)
        elif mesh := re.fullmatch(r"mesh<(\w+),(\w+),.*", parameter.type):
            yield from check_interface(unit.structs.get(mesh[1], []), "vertex-output", version)
            yield from check_interface(unit.structs.get(mesh[2], []), "mesh-primitive", version)
        elif not parameter.attributes and entry.stage not in ("mesh", "object"):
            yield parameter.token, f"'{parameter.name}' needs an attribute"


def stage_inputs(unit: Unit, struct: str) -> list[Variable]:
    """The members, with those of a patch's control points."""
    inputs = []
    for member in unit.structs.get(struct, []):
        points = re.fullmatch(r"patch_control_point<(\w+)>", member.type)
        inputs += unit.structs.get(points[1], []) if points else [member]
    return inputs


def has(declaration: Variable | Function, name: str) -> bool:
    return any(attribute.name == name for attribute in declaration.attributes)


def check_interface(variables: list[Variable], place: str, version: int) -> Iterator[Fault]:
    taken: set[Claim] = set()
    needs_attributes = place in ("vertex-input", "kernel-input", "fragment-output")
    for variable in variables:
        if not variable.attributes and (needs_attributes or not re.fullmatch(VARYING, variable.type)):
            yield variable.token, f"'{variable.name}' cannot be part of a {place} without an attribute"
        for attribute in variable.attributes:
            if message := misuse(attribute, variable, place, version):
                yield attribute.token, message
            elif not MODIFIERS.fullmatch(attribute.name):
                claims = claims_of(attribute, variable)
                if claims & taken:
                    yield attribute.token, f"another variable has this '{attribute.name}' already"
                taken |= claims


def misuse(attribute: Attribute, variable: Variable, place: str, version: int) -> str | None:
    name, rule = attribute.name, RULES.get(attribute.name)
    if name in ("maybe_unused", "function_constant"):
        return None
    if not rule or place not in rule.places.split():
        return f"'{name}' does not apply to a {place} {'member' if '-' in place else 'parameter'}"
    if not re.fullmatch(rule.types, variable.type):
        return f"'{name}' does not apply to the type '{variable.type}'"
    if not re.fullmatch(rule.arguments, attribute.arguments):
        return f"'{name}' cannot take the arguments '{attribute.arguments}'"
    if version < rule.since:
        return f"'{name}' needs MSL {rule.since // 100}.{rule.since // 10 % 10}"
    if name in TABLE_SIZES and int(attribute.arguments) + element_count(variable) > TABLE_SIZES[name]:
        return f"a function has only {TABLE_SIZES[name]} {name} indices"
    return None


def element_count(variable: Variable) -> int:
    array = re.fullmatch(r"(?:const )?array<.*,(\d+)>", variable.type)
    return int(array[1]) if array else 1


def claims_of(attribute: Attribute, variable: Variable) -> set[Claim]:
    if attribute.name in TABLE_SIZES:
        return {(attribute.name, int(attribute.arguments) + element) for element in range(element_count(variable))}
    source = next((other.arguments for other in variable.attributes if other.name == "index"), "0")
    return {(attribute.name, "" if attribute.name == "depth" else attribute.arguments, source)}
