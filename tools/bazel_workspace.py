"""A Bazel workspace in a scratch folder that uses tools/bazel, and downloads nothing."""

import hashlib
import json
import shutil
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Bazel's own tools depend on these modules, of which our rules use nothing.
UNUSED_MODULES = ["apple_support", "buildozer", "platforms", "protobuf", "rules_cc", "rules_java", "rules_license",
                  "rules_python", "rules_shell", "zlib"]
# What those tools load of them even so.
LOADED_FILES = {
    "platforms/host/BUILD": "",
    "platforms/host/constraints.bzl": "HOST_CONSTRAINTS = []",
    "platforms/os/BUILD": """
constraint_setting(name = "os")
[constraint_value(name = name, constraint_setting = "os", visibility = ["//visibility:public"])
 for name in ("linux", "macos", "osx", "windows")]""",
    "rules_shell/shell/BUILD": "",
    "rules_shell/shell/sh_binary.bzl": "def sh_binary(name, **_unused): native.filegroup(name = name)",
}
MODULE = """
bazel_dep(name = "rules_hlsl2x")
local_path_override(module_name = "rules_hlsl2x", path = {rules})
register_toolchains("//toolchain")
"""
TOOLCHAIN = """
load("@rules_hlsl2x//:defs.bzl", "hlsl2x_toolchain")
hlsl2x_toolchain(name = "toolchain", compiler = "hlsl2x")
platform(name = "any")
"""


@dataclass
class Outcome:
    succeeded: bool
    messages: str
    seconds: float
    compiles: Counter[str]  # The actions that compile, by how they were run: "remote", "remote cache hit" and so on.


class Workspace:
    def __init__(self, scratch: Path, bazel: str, program: Path, flags: list[str]):
        self.folder = scratch / "workspace"
        self.scratch = scratch
        self.bazel = [bazel, f"--output_base={scratch / 'output'}", "--nohome_rc", "--max_idle_secs=300"]
        self.write("MODULE.bazel", MODULE.format(rules=json.dumps(str(ROOT / "tools/bazel"))))
        self.write("toolchain/BUILD", TOOLCHAIN)
        shutil.copy(program, self.folder / "toolchain/hlsl2x")
        modules = {f"{name}/MODULE.bazel": f'module(name = "{name}")' for name in UNUSED_MODULES}
        for name, text in (modules | LOADED_FILES).items():
            self.write(f"../modules/{name}", text)
        self.flags = [f"--registry={(scratch / 'modules').as_uri()}", "--lockfile_mode=off",
                      "--host_platform=//toolchain:any", "--platforms=//toolchain:any", "--noshow_progress",
                      *(f"--override_module={name}={scratch / 'modules' / name}" for name in UNUSED_MODULES), *flags]

    def write(self, name: str, text: str) -> None:
        path = (self.folder / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def output(self, name: str) -> Path:
        return self.folder / "bazel-bin" / name

    def build(self, *words: str) -> Outcome:
        log = self.scratch / "actions.json"
        log.write_text("")
        start = time.perf_counter()
        done = subprocess.run([*self.bazel, "build", *self.flags, f"--execution_log_json_file={log}", *words],
                              cwd=self.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        seconds = time.perf_counter() - start
        # The log is objects in a row, each of which starts a line.
        actions = json.loads("[" + log.read_text().replace("\n}{", "\n},{") + "]")
        compiles = [action for action in actions if action["mnemonic"] == "HlslCompile"]
        return Outcome(done.returncode == 0, done.stdout, seconds, Counter(action["runner"] for action in compiles))

    def forget(self) -> None:
        """Leaves it as on a machine that has built nothing."""
        subprocess.run([*self.bazel, "clean", *self.flags], cwd=self.folder, capture_output=True, check=True)

    def close(self) -> None:
        subprocess.run([*self.bazel, "shutdown"], cwd=self.folder, capture_output=True)


def files_in(folder: Path) -> dict[str, bytes]:
    """The hash of each, by its path from the folder."""
    return {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).digest()
            for path in folder.rglob("*") if path.is_file()}
