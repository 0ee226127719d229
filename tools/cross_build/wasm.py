"""The core as WebAssembly, in build-wasm/, which tools/web makes into the npm package."""

import lzma
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import debian, dependencies
from .steps import ROOT, cached, output, run

EMSCRIPTEN = "emscripten=4.0.9"
# The Binaryen that conda-forge installs with that Emscripten is too old for it.
BINARYEN = "binaryen=121"
FLAGS = "-Oz -DNDEBUG"
BUILD = ROOT / "build-wasm"
LLVM = Path(__file__).with_name("wasm_llvm")
LEFT_OUT = ["DXIL", "GLSLANG", "SPIRV_CROSS", "SPIRV_TOOLS", "EDITOR", "THREADS", "BUILD_TESTS", "BUILD_LIBRARY",
            "INSTALL"]


@dataclass
class Emscripten:
    home: Path
    binaryen: Path

    @staticmethod
    def install() -> "Emscripten":
        prefix, binaryen = (Path(output(ROOT / ".ci/conda", package.partition("=")[0], package).strip())
                            for package in (EMSCRIPTEN, BINARYEN))
        return Emscripten((prefix / "bin/emcc").resolve().parent, binaryen)

    def cmake(self, *arguments: str | Path) -> None:
        run("cmake", *arguments, environment={"EM_BINARYEN_ROOT": str(self.binaryen)})

    def build(self, source: Path, folder: Path, *settings: str) -> None:
        self.cmake("-S", source, "-B", folder, "-GNinja", "--log-level=WARNING", "-DCMAKE_BUILD_TYPE=MinSizeRel",
                   f"-DCMAKE_TOOLCHAIN_FILE={self.home}/cmake/Modules/Platform/Emscripten.cmake",
                   f"-DCMAKE_CXX_FLAGS_MINSIZEREL={FLAGS}", "-DCMAKE_CXX_FLAGS=-fwasm-exceptions", *settings)
        self.cmake("--build", folder, f"-j{os.cpu_count() or 1}")


def build_llvm(emscripten: Emscripten) -> Path:
    source = debian.llvm_source()

    def make(prefix: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            emscripten.build(LLVM, Path(folder), f"-DCMAKE_INSTALL_PREFIX={prefix}", f"-DLLVM_SOURCE={source}",
                             f"-DPACKAGE_VERSION={output('llvm-config-22', '--version').strip()}")
            emscripten.cmake("--install", folder)

    recipe = (EMSCRIPTEN, FLAGS, debian.installed_source("llvm-22-dev"), (LLVM / "CMakeLists.txt").read_text())
    return cached("wasm/llvm", recipe, make)


def copy_notices(emscripten: Emscripten, folder: Path) -> None:
    """Of all that is in the module. LLVM's also covers Emscripten's C++ library."""
    packages = {"ANTLR": "libantlr4-runtime-dev", "CLI11": "libcli11-dev", "SPIRV-Headers": "spirv-headers"}
    notices = {"LLVM": debian.llvm_source() / "LICENSE.TXT", "Emscripten": emscripten.home / "LICENSE",
               "musl": emscripten.home / "system/lib/libc/musl/COPYRIGHT",
               **{name: Path("/usr/share/doc", package, "copyright") for name, package in packages.items()}}
    folder.mkdir(exist_ok=True)
    for name, notice in notices.items():
        shutil.copyfile(notice, folder / f"{name}.txt")


def compress(module: Path) -> None:
    """For the npm package. Its own gzip would leave the module a third larger than xz does."""
    packed = module.with_suffix(".wasm.xz")
    if not packed.exists() or packed.stat().st_mtime < module.stat().st_mtime:
        # The decoder allocates the dictionary, which need only hold the module. Code has no alignment to gain from.
        tuning = {"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 4 << 20, "lc": 4, "pb": 0}
        packed.write_bytes(lzma.compress(module.read_bytes(), check=lzma.CHECK_CRC32, filters=[tuning]))


def build() -> None:
    debian.install()
    emscripten = Emscripten.install()
    prefixes = f"{build_llvm(emscripten)};{dependencies.header_libraries()}"
    emscripten.build(ROOT, BUILD, f"-DCMAKE_FIND_ROOT_PATH={prefixes}", "-DHLSL2X_WERROR=ON",
                     f"-DHLSL2X_WASM_OPT={emscripten.binaryen}/bin/wasm-opt",
                     *(f"-DHLSL2X_{part}=OFF" for part in LEFT_OUT))
    copy_notices(emscripten, BUILD / "web/licences")
    compress(BUILD / "web/hlsl2x.wasm")
