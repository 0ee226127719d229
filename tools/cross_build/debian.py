"""Debian's source packages, and its packages for other processors, from the mirrors that this machine's apt uses."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .steps import ROOT, Failure, cached, output, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def install(*packages: str) -> None:
    run(ROOT / "tools/setup", "--packages", *packages)


def installed_source(package: str) -> tuple[str, str]:
    """The name and the version of the source that an installed package was built from."""
    name, version = output("dpkg-query", "-W", "-f", "${source:Package} ${source:Version}\n", package).split()[:2]
    return name, version


@contextmanager
def private_apt(kind: str, *options: str) -> Iterator[list[str]]:
    """An apt-get command with lists of its own, of `kind` deb or deb-src, so that the machine's stay as they are."""
    suites = output("apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) main", "Origin: Debian")
    if not suites:
        raise Failure("apt knows no mirror of Debian; run 'apt-get update' as root, and then this again")
    with tempfile.TemporaryDirectory() as name:
        state = Path(name)
        for folder in ("lists/partial", "archives/partial", "empty"):
            (state / folder).mkdir(parents=True)
        lines = [f"{kind} [signed-by={KEYRING}] {suite}\n" for suite in sorted(set(suites.splitlines()))]
        (state / "sources.list").write_text("".join(lines))
        settings = [f"Dir::Etc::SourceList={state}/sources.list", f"Dir::Etc::SourceParts={state}/empty",
                    f"Dir::State::Lists={state}/lists", f"Dir::Cache={state}", "Dir::State::status=/dev/null",
                    "APT::Sandbox::User=root", *options]
        command = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
        run(*command, "update")
        yield command


def source(package: str, only: Sequence[str] = ()) -> Path:
    """The source of an installed package. With `only`, just these paths of its makers' archive, without patches."""
    name, version = installed_source(package)

    def unpack(folder: Path) -> None:
        with private_apt("deb-src") as apt, tempfile.TemporaryDirectory(dir=folder.parent) as downloads:
            run(*apt, "source", "--download-only", name, folder=Path(downloads))
            if only:
                archive = next(Path(downloads).glob("*.orig.tar.*z"))
                run("tar", "-xf", archive, "-C", folder, "--strip-components=1", "--wildcards",
                    "--no-wildcards-match-slash", *(f"*/{path}" for path in only))
            else:
                folder.rmdir()
                run("dpkg-source", "-q", "--no-check", "--no-copy", "-x", next(Path(downloads).glob("*.dsc")), folder)

    return cached(f"sources/{name}", (version, only), unpack)


def llvm_source() -> Path:
    """What configuring LLVM's libraries needs. The whole has several gigabytes."""
    folders = ["CMakeLists.txt", "LICENSE.TXT", "cmake", "include", "lib", "projects", "resources", "tools", "utils"]
    return source("llvm-22-dev", ["cmake", "third-party", *(f"llvm/{folder}" for folder in folders)]) / "llvm"


def unpacked(architecture: str, packages: Sequence[str]) -> Path:
    """A root folder that holds just these packages, as built for another processor."""

    def unpack(folder: Path) -> None:
        options = [f"APT::Architecture={architecture}", f"APT::Architectures={architecture}"]
        with private_apt("deb", *options) as apt, tempfile.TemporaryDirectory(dir=folder.parent) as downloads:
            run(*apt, "download", *packages, folder=Path(downloads))
            for archive in sorted(Path(downloads).glob("*.deb")):
                run("dpkg-deb", "-x", archive, folder)

    return cached(f"debian-{architecture}", [(package, installed_source(package)) for package in packages], unpack)
