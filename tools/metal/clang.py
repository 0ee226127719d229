"""Runs clang, with the library's declarations precompiled once and kept in the user's cache folder."""

import functools
import os
import shutil
import subprocess
import zlib
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent / "include"
COMMON = ["-nostdinc", "-fdeclspec", f"-I{INCLUDE}", "-ferror-limit=5", "-fshow-overloads=best",
          "-fno-caret-diagnostics", "-Wno-duplicate-decl-specifier", "-Wno-unused-value", "-Wno-undefined-inline",
          "-Wno-parentheses-equality", "-Wno-constant-logical-operand", "-Wno-unknown-pragmas", "-Wno-array-bounds",
          "-Wno-division-by-zero", "-Werror=return-type"]
CHECKING = ["-cl-std=clc++2021", "-cl-no-stdinc", "--target=x86_64-linux-gnu"]
RUNNING = ["-std=c++17", "-DMETAL_ON_CPU", "-fPIC", "-fvisibility=hidden", "-fno-exceptions", "-fno-rtti", "-w",
           "-fno-omit-frame-pointer", "-fno-threadsafe-statics", "-ffp-contract=off", "-fexcess-precision=16",
           "-ftrapv", "-ftrapv-handler=metal_overflow"]


class Unavailable(Exception):
    pass


@functools.cache
def compiler() -> str:
    name = os.environ.get("CHECK_MSL_CLANG", "clang-22")
    if found := shutil.which(name):
        return found
    raise Unavailable(f"{name} is not on PATH; CHECK_MSL_CLANG may name another clang of that version")


@functools.cache
def prepare(running: bool, version: int) -> list[str]:
    """The command that compiles standard input."""
    flags = [compiler(), *COMMON, *(RUNNING if running else CHECKING), f"-D__METAL_VERSION__={version}"]
    language, header = ("c++", "cpu_launch") if running else ("clcpp", "metal_stdlib")
    inputs = [Path(compiler()), *sorted(path for path in INCLUDE.rglob("*") if path.is_file())]
    key = zlib.crc32(repr((flags, [path.stat().st_mtime_ns for path in inputs])).encode())
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hlsl2x-check-msl"
    precompiled = folder / f"{key:08x}.pch"
    if not precompiled.exists():
        folder.mkdir(parents=True, exist_ok=True)
        # clang renames its output into place, so checks that start together do no harm.
        if subprocess.run([*flags, "-x", language, "-c", "-Xclang", "-emit-pch", "-fpch-instantiate-templates",
                           INCLUDE / header, "-o", precompiled]).returncode != 0:
            raise Unavailable("the library's declarations do not compile")
    return [*flags, "-Xclang", "-include-pch", "-Xclang", str(precompiled), "-x", language, "-"]


def check(text: str, version: int) -> bool:
    return subprocess.run([*prepare(False, version), "-fsyntax-only"], input=text, text=True).returncode == 0


@functools.cache
def has_apple_compiler() -> bool:
    if not shutil.which("xcrun"):
        return False
    return subprocess.run(["xcrun", "--find", "metal"], capture_output=True).returncode == 0


def check_with_apple(path: Path, version: int) -> bool:
    """True where there is no such compiler."""
    standard = f"-std={'macos-' if version < 300 else ''}metal{version // 100}.{version // 10 % 10}"
    logging = ["-fmetal-enable-logging"] if version >= 320 else []
    command = ["xcrun", "metal", standard, *logging, "-w", "-c", "-x", "metal", str(path), "-o", os.devnull]
    return not has_apple_compiler() or subprocess.run(command).returncode == 0


def build(text: str, version: int, output: Path, in_step: bool) -> bool:
    tracing = ["-fsanitize-coverage=trace-pc,bb,no-prune", "-fno-sanitize-link-runtime"] if in_step else []
    command = [*prepare(True, version), *tracing, "-shared", "-lm", "-o", str(output)]
    return subprocess.run(command, input=text, text=True).returncode == 0
