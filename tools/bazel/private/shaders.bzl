"""The rules for shaders that are compiled alone, and for the stages of a program."""

load(":compile.bzl", "COMPILE_ATTRIBUTES", "compile_units")
load(":permutations.bzl", "as_file_name")
load(":toolchain.bzl", "TOOLCHAIN_TYPE")

def _pattern_for(file):
    if "{" in file.path or "}" in file.path:
        fail("the path '%s' has a brace, which a manifest cannot name" % file.path)
    return "".join(["[%s]" % letter if letter in "*?[" else letter for letter in file.path.elems()])

def _output_name(ctx, file):
    """Its path from the rule's package, or for a file of another package its name, without the extension."""
    package = file.owner.package
    is_here = package == ctx.label.package and file.owner.repo_name == ctx.label.repo_name
    in_repository = file.short_path.removeprefix("../%s/" % file.owner.repo_name)
    name = in_repository.removeprefix(package + "/") if is_here else file.basename
    return name.removesuffix("." + file.extension)

def _shaders_impl(ctx):
    if not ctx.files.srcs:
        fail("'srcs' has no file")
    return compile_units(ctx, "shaders", [
        struct(
            name = _output_name(ctx, source),
            stages = ["." + as_file_name(entry) if entry else ""],
            sources = [source],
            entry = {"entries": entry, "source": _pattern_for(source)},
        )
        for source in ctx.files.srcs
        for entry in ctx.attr.entries or [None]
    ])

def _program_impl(ctx):
    name = ctx.label.name.split("/")[-1]
    entry = {"name": name}
    sources = []
    for stage, label in ctx.attr.stages.items():
        files = label[DefaultInfo].files.to_list()
        if len(files) != 1:
            fail("the stage '%s' needs one file" % stage)
        sources.append(files[0])
        entry[stage] = {"entry": ctx.attr.entries.get(stage), "source": _pattern_for(files[0])}
    for stage in ctx.attr.entries:
        if stage not in ctx.attr.stages:
            fail("'entries' names the stage '%s', which 'stages' lacks" % stage)
    stages = ["." + stage for stage in ctx.attr.stages]
    return compile_units(ctx, "programs", [struct(name = name, stages = stages, sources = sources, entry = entry)])

_hlsl_shaders = rule(
    implementation = _shaders_impl,
    attrs = COMPILE_ATTRIBUTES | {
        "entries": attr.string_list(doc = "Of each source. By default its only candidate."),
        "srcs": attr.label_list(mandatory = True, allow_files = True),
    },
    toolchains = [TOOLCHAIN_TYPE],
)

_hlsl_program = rule(
    implementation = _program_impl,
    attrs = COMPILE_ATTRIBUTES | {
        "entries": attr.string_dict(doc = "By stage. By default its source's only candidate."),
        "stages": attr.string_keyed_label_dict(mandatory = True, allow_empty = False, allow_files = True),
    },
    toolchains = [TOOLCHAIN_TYPE],
)

def _settings(options, target_options, exclude):
    # No type of attribute takes both numbers and lists.
    return json.encode({"exclude": exclude, "options": options, "target_options": target_options})

def hlsl_shaders(name, options = {}, target_options = {}, exclude = [], **attributes):
    """Compiles each entry point of each source, in every permutation and for every target."""
    _hlsl_shaders(name = name, settings = _settings(options, target_options, exclude), **attributes)

def hlsl_program(name, options = {}, target_options = {}, exclude = [], **attributes):
    """Compiles stages so that they fit each other, in every permutation and for every target."""
    _hlsl_program(name = name, settings = _settings(options, target_options, exclude), **attributes)
