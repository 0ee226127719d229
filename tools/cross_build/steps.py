"""Running commands, and keeping what they make in a cache outside the checkout."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hlsl2x-cross"


class Failure(Exception):
    """Ends the run with its message."""


def run(*command: str | Path, folder: Path = ROOT, environment: Mapping[str, str] | None = None) -> None:
    words = [str(word) for word in command]
    if subprocess.run(words, cwd=folder, env={**os.environ, **(environment or {})}).returncode:
        raise Failure(f"this failed: {shlex.join(words)}")


def output(*command: str | Path) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        raise Failure(f"this failed: {shlex.join(words)}")
    return result.stdout


def cached(name: str, recipe: object, make: Callable[[Path], None]) -> Path:
    """The cache's folder `name`. `make` fills it, unless an earlier run finished doing so from an equal recipe."""
    folder = CACHE / name
    stamp = folder.with_name(folder.name + ".made")
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with stamp.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if stamp.read_text() != digest or not folder.is_dir():
            print(f"== {name}", flush=True)
            file.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            file.write(digest)
    return folder
