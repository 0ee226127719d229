"""Headers, and what a shader that includes them needs."""

HlslInfo = provider(
    doc = "What a library and its dependencies give to a shader. Each field is a depset.",
    fields = {
        "defines": "Macros, as NAME or NAME=VALUE.",
        "headers": "Files.",
        "includes": "Folders, from the root of the action.",
    },
)

LIBRARY_ATTRIBUTES = {
    "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE. Whatever depends on this has them too."),
    "deps": attr.label_list(providers = [HlslInfo], doc = "Libraries whose headers may be included."),
    "hdrs": attr.label_list(allow_files = True, doc = "Files that may be included."),
    "includes": attr.string_list(doc = "Folders to look in, from this package. Whatever depends on this looks there too."),
}

def _join(*parts):
    return "/".join([part for part in parts if part and part != "."]) or "."

def gather_library(ctx):
    """The HlslInfo of a rule that has LIBRARY_ATTRIBUTES.

    Args:
      ctx: The rule's context.

    Returns:
      Its own files, folders and macros, with those of its dependencies.
    """
    folders = []
    for folder in ctx.attr.includes:
        if folder.startswith("/") or ":" in folder:
            fail("the include folder '%s' is outside the build; name one in the workspace" % folder)

        # A header may be generated.
        for root in ["", ctx.bin_dir.path]:
            folders.append(_join(root, ctx.label.workspace_root, ctx.label.package, folder))
    used = [dep[HlslInfo] for dep in ctx.attr.deps]
    return HlslInfo(
        defines = depset(ctx.attr.defines, transitive = [each.defines for each in used]),
        headers = depset(ctx.files.hdrs, transitive = [each.headers for each in used]),
        includes = depset(folders, transitive = [each.includes for each in used], order = "preorder"),
    )

def _library_impl(ctx):
    return [gather_library(ctx), DefaultInfo(files = depset(ctx.files.hdrs))]

hlsl_library = rule(
    implementation = _library_impl,
    attrs = LIBRARY_ATTRIBUTES,
    provides = [HlslInfo],
    doc = "A library of headers.",
)
