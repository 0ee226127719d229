"""hlsl2x for Windows, macOS, and Linux on Arm."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from . import debian, dependencies
from .dependencies import Build
from .steps import CACHE, ROOT, output, run

ZIG = "zig=0.15.2"
ARM_LIBRARIES = ["glslang-dev", "libgmock-dev", "libgtest-dev", "libspirv-cross-c-shared-dev", "libzstd-dev",
                 "llvm-22-dev", "spirv-tools", "zlib1g-dev"]
# The libraries' CMake packages insist on the files of these.
ARM_COMPANIONS = ["glslang-tools", "libllvm22", "llvm-22", "llvm-22-linker-tools", "llvm-22-runtime", "llvm-22-tools"]


def prepare_windows(build: Build) -> list[Path]:
    debian.install("g++-mingw-w64-x86-64-posix")
    return dependencies.from_source(build)


def prepare_macos(build: Build) -> list[Path]:
    debian.install()
    os.environ["PATH"] += os.pathsep + output(ROOT / ".ci/conda", "zig", ZIG).strip() + "/bin"
    return dependencies.from_source(build)


def prepare_arm(_: Build) -> list[Path]:
    debian.install("g++-aarch64-linux-gnu", "qemu-user")
    return [debian.unpacked("arm64", ARM_LIBRARIES + ARM_COMPANIONS), dependencies.header_libraries()]


# Each system's triple, and what gives the prefixes of its dependencies.
SYSTEMS: dict[str, tuple[str, Callable[[Build], list[Path]]]] = {
    "windows": ("x86_64-w64-mingw32", prepare_windows),
    "macos": ("arm64-apple-darwin", prepare_macos),
    "linux-arm64": ("aarch64-linux-gnu", prepare_arm),
}


@contextmanager
def wine_running() -> Iterator[None]:
    """Keeps a wine of our own up, since starting one takes far longer than most tests."""
    debian.install("wine", "wine64")
    os.environ.update(WINEPREFIX=str(CACHE / "wine"), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=",
                      LC_ALL="C.UTF-8")
    (CACHE / "wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"])
    # Wine's services would otherwise hold on to the first test's output.
    subprocess.run(["wineboot"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    try:
        yield
    finally:
        subprocess.run(["wineserver", "--kill"])


def build(system: str, optimised: bool, tested: bool) -> None:
    triple, prepare = SYSTEMS[system]
    cores = str(os.cpu_count() or 1)
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", cores)
    recipe = Build(system, triple, optimised)
    prefixes = ";".join(map(str, prepare(recipe)))
    folder = ROOT / f"build-{system}"
    # Packages that were found for the other kind of build would stay in CMake's cache.
    run("cmake", "-S", ROOT, "-B", folder, "-U*_DIR", "--toolchain", recipe.toolchain, *recipe.settings(),
        f"-DCMAKE_FIND_ROOT_PATH={prefixes}", f"-DCMAKE_PREFIX_PATH={prefixes}", "-DHLSL2X_WERROR=ON",
        f"-DHLSL2X_BUILD_TESTS={'ON' if tested else 'OFF'}",
        *(["-DCMAKE_CROSSCOMPILING_EMULATOR=wine"] if system == "windows" else []))
    run("cmake", "--build", folder)
    run("cpack", folder=folder)
    if tested:
        with wine_running() if system == "windows" else nullcontext():
            # Once in some thousands of starts, a program under wine has failed without a word. ctest shows each try.
            tries = 2 if system == "windows" else 1
            run("ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error", "--parallel", cores,
                "--repeat", f"until-pass:{tries}")
