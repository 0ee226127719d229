"""The libraries that hlsl2x needs, built for another system from the same sources as Debian's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import debian, llvm_objects
from .steps import ROOT, cached, output, run

LLVM_TOOLS = "/usr/lib/llvm-22/bin"


@dataclass(frozen=True)
class Build:
    system: str
    triple: str
    optimised: bool

    @property
    def name(self) -> str:
        return self.system if self.optimised else f"{self.system}-quick"

    @property
    def toolchain(self) -> Path:
        return ROOT / f"cmake/toolchains/{self.system}.cmake"

    def settings(self, extra_flags: str = "") -> list[str]:
        flags = f"{'-O2' if self.optimised else '-O0'} -DNDEBUG -ffunction-sections -fdata-sections {extra_flags}"
        return ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_C_FLAGS_RELEASE={flags}",
                f"-DCMAKE_CXX_FLAGS_RELEASE={flags}"]


def header_libraries() -> Path:
    """The prefix of those that are only headers, and so are the same for every system."""
    return debian.unpacked("amd64", ["libantlr4-runtime-dev", "libcli11-dev", "spirv-headers"]) / "usr"


def configured(build: Build, name: str, source: Path, options: Sequence[str]) -> Path:
    """A build tree in the cache. It refers to no checkout, so that several can share it."""
    scripts = [build.toolchain, build.toolchain.with_name("search.cmake"), Path(__file__).with_name("precompile.cmake")]
    texts = {script.name: script.read_text() for script in scripts}
    settings = [*build.settings("-w"), "-DCMAKE_POSITION_INDEPENDENT_CODE=ON", *options]

    def configure(folder: Path) -> None:
        for script, text in texts.items():
            (folder / script).write_text(text)
        run("cmake", "-S", source, "-B", folder, "--log-level=ERROR", "-Wno-dev", "-Wno-deprecated",
            "--no-warn-unused-cli", "--toolchain", folder / build.toolchain.name,
            f"-DCMAKE_PROJECT_INCLUDE={folder}/precompile.cmake", f"-DCMAKE_INSTALL_PREFIX={folder}/installed",
            *settings)

    return cached(f"{build.name}/{name}", (source.stat().st_mtime, texts, settings), configure)


def installed(build: Build, name: str, source: Path, *options: str) -> Path:
    folder = configured(build, name, source, options)
    run("cmake", "--build", folder, "--target", "install")
    return folder / "installed"


def llvm(build: Build) -> Path:
    """Its build tree serves as its package, so that only what we link needs to be built."""
    without = ["BINDINGS", "LIBEDIT", "LIBXML2", "ZLIB", "ZSTD"]
    leaving_out = ["BENCHMARKS", "DOCS", "EXAMPLES", "RUNTIMES", "TESTS", "TOOLS", "UTILS"]
    folder = configured(build, "llvm", debian.llvm_source(), [
        f"-DLLVM_HOST_TRIPLE={build.triple}", "-DLLVM_TARGETS_TO_BUILD=", "-DLLVM_ENABLE_RTTI=ON",
        "-DLLVM_APPEND_VC_REV=OFF", "-DLLVM_WINDOWS_PREFER_FORWARD_SLASH=OFF",
        f"-DLLVM_NATIVE_TOOL_DIR={LLVM_TOOLS}", f"-DLLVM_TABLEGEN={LLVM_TOOLS}/llvm-tblgen",
        f"-DLLVM_HEADERS_TABLEGEN={LLVM_TOOLS}/llvm-tblgen", *(f"-DLLVM_ENABLE_{part}=OFF" for part in without),
        *(f"-DLLVM_INCLUDE_{part}=OFF" for part in leaving_out)])
    needed = llvm_objects.needed_members()
    archives: dict[Path, list[str]] = {}
    for library in llvm_objects.linked_libraries():
        archive = f"lib/libLLVM{library}.a"
        inputs = output("ninja", "-C", folder, "-t", "query", archive).split()
        archives[folder / archive] = [
            path for path in inputs if path.endswith((".o", ".obj")) and
            (library in llvm_objects.WHOLE_LIBRARIES or (library, Path(path).name.split(".")[0]) in needed)]
    run("cmake", "--build", folder, "--target", *(path for objects in archives.values() for path in objects))
    for path, objects in archives.items():
        if not path.exists() or any((folder / name).stat().st_mtime > path.stat().st_mtime for name in objects):
            path.unlink(missing_ok=True)
            run("llvm-ar-22", "qcs", path, *objects, folder=folder)
    return folder


def from_source(build: Build) -> list[Path]:
    """Builds what is missing, and gives the prefixes."""
    headers = header_libraries()
    unused_parts = ["C_API", "CPP", "HLSL", "REFLECT", "TESTS", "UTIL"]
    return [
        headers,
        llvm(build),
        installed(build, "googletest", Path("/usr/src/googletest")),
        installed(build, "spirv-tools", debian.source("spirv-tools"), f"-DSPIRV-Headers_SOURCE_DIR={headers}",
                  "-DSPIRV_SKIP_EXECUTABLES=ON", "-DSPIRV_WERROR=OFF"),
        # Its default limits are built only together with its program.
        installed(build, "glslang", debian.source("glslang-dev"), "-DENABLE_HLSL=OFF",
                  "-DENABLE_OPT=OFF", "-DENABLE_SPVREMAPPER=OFF", "-DENABLE_CTEST=OFF", "-DBUILD_EXTERNAL=OFF"),
        installed(build, "spirv-cross", debian.source("libspirv-cross-c-shared-dev"), "-DSPIRV_CROSS_CLI=OFF",
                  *(f"-DSPIRV_CROSS_ENABLE_{part}=OFF" for part in unused_parts)),
    ]
