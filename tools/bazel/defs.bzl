"""The rules that users load. docs/bazel.md describes them."""

load("//private:library.bzl", _HlslInfo = "HlslInfo", _hlsl_library = "hlsl_library")
load("//private:shaders.bzl", _hlsl_program = "hlsl_program", _hlsl_shaders = "hlsl_shaders")
load("//private:toolchain.bzl", _hlsl2x_toolchain = "hlsl2x_toolchain")

HlslInfo = _HlslInfo
hlsl_library = _hlsl_library
hlsl_shaders = _hlsl_shaders
hlsl_program = _hlsl_program
hlsl2x_toolchain = _hlsl2x_toolchain
