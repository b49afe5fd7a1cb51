"""Configuration of the lit tests, independent of CMake: lit test/AREA [--param build=DIR].

--param output=DIR keeps the tests' temporary files in DIR. docs/internals/development.md explains
how to write a test.
"""

import atexit
import importlib
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

# lit runs this file with both names defined.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

test_root = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", test_root.parent / "build")).resolve()
llvm_tools = Path(lit_config.params.get("llvm_tools", "/usr/lib/llvm-22/bin"))
if not (build / "bin/gpulint").exists():
    lit_config.fatal(f"no executable at {build}/bin/gpulint: build it, or pass --param build=DIR")

# Temporary files are outside the checkout. Otherwise every test would inherit its git root, ignore
# rules and compilation database.
if "output" in lit_config.params:
    output = Path(lit_config.params["output"]).resolve()
else:
    output = Path(tempfile.mkdtemp(prefix="gpulint-tests-")).resolve()
    atexit.register(shutil.rmtree, output, ignore_errors=True)

config.name = "gpulint"
sys.dont_write_bytecode = True
sys.path.append(str(test_root / "helpers"))
config.test_format = importlib.import_module("lit_format").SkippableShellTest(execute_external=True)
config.test_source_root = str(test_root)
config.test_exec_root = str(output)
config.suffixes = [".test", ".cu", ".hip", ".cl", ".c", ".cpp"]
config.excludes = ["Inputs", "helpers", "unit"]

config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), os.environ["PATH"], str(llvm_tools)]),
    XDG_CACHE_HOME=str(output / "cache"),
    PYTHONPATH=f"{test_root / 'helpers'}{os.pathsep}{test_root.parent / 'tools/scripts'}",
    PYTHONDONTWRITEBYTECODE="1",
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_AUTHOR_NAME="test",
    GIT_AUTHOR_EMAIL="test@example.invalid",
    GIT_COMMITTER_NAME="test",
    GIT_COMMITTER_EMAIL="test@example.invalid",
)

python = shlex.quote(sys.executable)
config.substitutions += [
    ("%check", f"{python} {shlex.quote(str(test_root / 'helpers/check.py'))}"),
    ("%database", str(test_root / "helpers/database")),
    ("%exits", str(test_root / "helpers/exits")),
    ("%python", python),
    ("%helpers", str(test_root / "helpers")),
    ("%root", str(test_root.parent)),
    ("%build", str(build)),
    ("%llvm_libraries", str(llvm_tools.parent / "lib")),
    ("%hipcc", "hipcc --offload-arch=gfx90a"),
    ("%nvcc", "nvcc -arch=sm_80 -Werror cross-execution-space-call"),
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
]

for program in ["nvcc", "chromium", "oclgrind", "pre-commit"]:
    if shutil.which(program):
        config.available_features.add(program)
if os.geteuid() != 0:
    config.available_features.add("non-root")
