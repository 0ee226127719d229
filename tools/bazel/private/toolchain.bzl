"""Says which hlsl2x program the actions run."""

TOOLCHAIN_TYPE = Label("//:toolchain_type")

def _compiler_impl(ctx):
    return [platform_common.ToolchainInfo(compiler = ctx.executable.compiler)]

_compiler = rule(
    implementation = _compiler_impl,
    attrs = {"compiler": attr.label(mandatory = True, allow_single_file = True, executable = True, cfg = "exec")},
)

def hlsl2x_toolchain(name, compiler, **kwargs):
    """Declares a toolchain, for `register_toolchains`.

    Args:
      name: Of the toolchain.
      compiler: The program. It is an input of every action, so it must need no other file.
      **kwargs: For Bazel's `toolchain`, such as `exec_compatible_with`.
    """
    _compiler(name = name + "_compiler", compiler = compiler)
    native.toolchain(name = name, toolchain = ":" + name + "_compiler", toolchain_type = TOOLCHAIN_TYPE, **kwargs)
