"""Turns shaders and programs into actions, each of which writes a manifest and builds it."""

load(":library.bzl", "LIBRARY_ATTRIBUTES", "gather_library")
load(":permutations.bzl", "check_permutations", "split_permutations")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

_EXTENSIONS = {
    "dxil": "dxil",
    "essl": "essl",
    "glsl": "glsl",
    "llvm": "ll",
    "msl": "metal",
    "spirv": "spv",
    "vulkan-glsl": "vk.glsl",
    "webgl2": "essl",
    "wgsl": "wgsl",
}

COMPILE_ATTRIBUTES = LIBRARY_ATTRIBUTES | {
    "compiles_per_action": attr.int(default = 512, doc = "An action costs about as much as a hundred compiles."),
    "embed": attr.bool(doc = "Put each compiled shader in its C++ header."),
    "headers": attr.bool(doc = "Also write a C++ header for each compile."),
    "permutations": attr.string_list_dict(doc = "Macros with their values. The value - leaves one undefined."),
    "reflection": attr.bool(doc = "Also write the reflection of each compile."),
    "settings": attr.string(doc = "JSON with the macro's `options`, `target_options` and `exclude`."),
    "targets": attr.string_list(mandatory = True, allow_empty = False),
}

def _as_list(value):
    return value if type(value) == "list" else [value]

def _targets_of(ctx, target_options):
    targets = [{"name": name, "target": name} | target_options.get(name, {}) for name in ctx.attr.targets]
    for target in targets:
        if target["target"] not in _EXTENSIONS:
            fail("'%s' is not one of %s; give it a 'target' in target_options" % (target["target"], _EXTENSIONS.keys()))
    return targets

def _manifest_defaults(ctx, library, settings):
    options = dict(settings["options"])
    if "include" in options:
        fail("name include folders in 'includes', so that the action knows them")
    options["include"] = library.includes.to_list()
    options["define"] = library.defines.to_list() + _as_list(options.get("define", []))
    targets = _targets_of(ctx, settings["target_options"])
    return {"embed": ctx.attr.embed, "options": options, "targets": targets, "version": 1}

def _manifest_entry(ctx, unit, part):
    path = "{target}/" + unit.name + "{variant}"
    return unit.entry | {
        "exclude": part.exclusions,
        "header": path + ".h" if ctx.attr.headers else None,
        "output": path + ".{extension}",
        "permutations": ["%s={%s}" % (macro, ",".join(values)) for macro, values in part.axes.items()],
        "reflection": path + ".json" if ctx.attr.reflection else None,
    }

def _declare_outputs(ctx, targets, work):
    outputs = {"code": [], "headers": [], "reflection": []}
    for target in targets:
        endings = {"code": "." + _EXTENSIONS[target["target"]]}
        endings |= {"headers": ".h"} if ctx.attr.headers else {}
        endings |= {"reflection": ".json"} if ctx.attr.reflection else {}
        starts = [
            "%s/%s/%s%s%s" % (ctx.label.name, target["name"], unit.name, stage, variant)
            for unit, part in work
            for stage in unit.stages
            for variant in part.variants
        ]
        for group, ending in endings.items():
            outputs[group].extend([ctx.actions.declare_file(start + ending) for start in starts])
    return outputs

def _group(units, parts, target_count, most):
    """Lists of (unit, part), each with up to `most` compiles."""
    groups = [[]]
    size = 0
    for unit in units:
        for part in parts:
            compiles = len(part.variants) * len(unit.stages) * target_count
            if size + compiles > most and groups[-1]:
                groups.append([])
                size = 0
            groups[-1].append((unit, part))
            size += compiles
    return [group for group in groups if group]

def _add_action(ctx, number, manifest, sources, headers, outputs):
    start = "%s.actions/%d" % (ctx.label.name, number)
    manifest_file = ctx.actions.declare_file(start + ".json")
    ctx.actions.write(manifest_file, json.encode(manifest))
    unused = ctx.actions.declare_file(start + ".unused")
    folder = "/".join([part for part in [ctx.bin_dir.path, ctx.label.workspace_root, ctx.label.package] if part])

    # Bazel runs an action on each core, and has the cache.
    arguments = ["build", manifest_file.path, "--quiet", "--no-cache", "--jobs=1", "--source-folder=."]
    arguments.append("--output-folder=%s/%s" % (folder, ctx.label.name))
    arguments += ["--offered-inputs=" + headers.listing.path, "--unused-inputs=" + unused.path]
    ctx.actions.run(
        executable = ctx.toolchains[TOOLCHAIN_TYPE].compiler,
        arguments = arguments,
        inputs = depset([manifest_file, headers.listing] + sources, transitive = [headers.files]),
        outputs = outputs + [unused],
        unused_inputs_list = unused,
        mnemonic = "HlslCompile",
        progress_message = "Compiling part %d of %%{label}" % (number + 1),
        toolchain = TOOLCHAIN_TYPE,
    )

def _list_headers(ctx, files):
    listing = ctx.actions.declare_file(ctx.label.name + ".actions/headers")
    ctx.actions.write(listing, ctx.actions.args().set_param_file_format("multiline").add_all(files, expand_directories = False))
    return struct(files = files, listing = listing)

def compile_units(ctx, key, units):
    """Compiles every permutation of each unit for every target.

    Args:
      ctx: The context of a rule with COMPILE_ATTRIBUTES.
      key: "shaders" or "programs", as in a manifest.
      units: Structs with the `name` that outputs start with, what follows that for each of the `stages`, the `sources`,
        and the keys that say so in the manifest's `entry`.

    Returns:
      The rule's providers.
    """
    settings = json.decode(ctx.attr.settings)
    exclusions = [
        {macro: [str(value) for value in _as_list(values)] for macro, values in exclusion.items()}
        for exclusion in settings["exclude"]
    ]
    check_permutations(ctx.attr.permutations, exclusions)
    library = gather_library(ctx)
    defaults = _manifest_defaults(ctx, library, settings)
    targets = defaults["targets"]
    most = ctx.attr.compiles_per_action
    parts = split_permutations(ctx.attr.permutations, exclusions, most // (len(targets) * len(units[0].stages)))
    headers = _list_headers(ctx, library.headers)

    groups = {"code": [], "headers": [], "reflection": []}
    for number, work in enumerate(_group(units, parts, len(targets), most)):
        outputs = _declare_outputs(ctx, targets, work)
        manifest = defaults | {key: [_manifest_entry(ctx, unit, part) for unit, part in work]}
        sources = [source for unit, _ in work for source in unit.sources]
        _add_action(ctx, number, manifest, sources, headers, [file for files in outputs.values() for file in files])
        for group, files in outputs.items():
            groups[group].extend(files)
    everything = depset(groups["code"] + groups["reflection"] + groups["headers"])
    return [
        DefaultInfo(files = everything, runfiles = ctx.runfiles(groups["code"] + groups["reflection"])),
        OutputGroupInfo(**{group: depset(files) for group, files in groups.items()}),
    ]
