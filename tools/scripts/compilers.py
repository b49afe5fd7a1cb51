"""Finds and runs the installed GPU compilers, and parses their diagnostics."""

import functools
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CUDA_ARCH = "sm_80"
HIP_ARCH = "gfx90a"
# The verdicts depend on the standard library, so every compiler is given the same release.
LIBSTDCXX_RELEASE = 12
HOST_COMPILER = f"g++-{LIBSTDCXX_RELEASE}"
CLANG_FLAGS = ("-ferror-limit=0", "-fno-crash-diagnostics", "-fno-caret-diagnostics")


@dataclass(frozen=True)
class LanguageOptions:
    """The options of a command that determine which functions device code may call."""

    standard: int
    relaxed_constexpr: bool = False
    cuda_architectures: tuple[str, ...] = (CUDA_ARCH,)
    nvcc_flags: tuple[str, ...] = ()
    common_flags: tuple[str, ...] = ()
    host_compiler: str = HOST_COMPILER  # Supplies the standard library, except to hipcc.


@dataclass(frozen=True)
class Compiler:
    toolchain: str  # Its name in gpulint's --targets.
    command: tuple[str, ...]
    backend_command: tuple[str, ...] = ()  # Compiles LLVM IR for the same device.

    @property
    def is_nvcc(self) -> bool:
        return self.toolchain == "nvcc"

    def get_flags(self, language: LanguageOptions) -> list[str]:
        flags = [f"-std=c++{language.standard}", *language.common_flags]
        if self.is_nvcc:
            return flags + get_nvcc_flags(language)
        if self.toolchain == "clang":
            flags += [f"--offload-arch={name}" for name in language.cuda_architectures]
            flags.append(get_libstdcxx_flag(language.host_compiler))
        return flags

    def compile_source(self, language: LanguageOptions,
                       *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return run_command([*self.command, *self.get_flags(language), *arguments])


def get_nvcc_flags(language: LanguageOptions) -> list[str]:
    return [f"-ccbin={language.host_compiler}", "--extended-lambda", *language.nvcc_flags,
            *["--expt-relaxed-constexpr"] * language.relaxed_constexpr,
            *(f"-gencode=arch=compute{name[2:]},code={name}"
              for name in language.cuda_architectures)]


def run_command(command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
    """Runs `command` until it exits, and captures both output streams in `stdout`."""
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace", check=False)


def find_cuda_root(nvcc: str) -> Path:
    """Returns the toolkit directory from --dryrun, since `nvcc` may be a wrapper script."""
    dry_run_output = run_command([nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"]).stdout
    return Path(re.findall(r"^#\$ _HERE_=(.*)", dry_run_output, re.M)[0]).resolve().parent


@functools.cache
def get_libstdcxx_flag(host_compiler: str = HOST_COMPILER) -> str:
    """Returns the flag that makes Clang 22 read the standard library of `host_compiler`."""
    libgcc = run_command([host_compiler, "-print-libgcc-file-name"]).stdout.strip()
    return f"--gcc-install-dir={Path(libgcc).parent}"


def find_installed(launcher: Sequence[str] = ()) -> list[Compiler]:
    """Returns those of nvcc, hipcc and Clang (as a CUDA compiler) that are installed."""
    compilers = []
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if nvcc:
        compilers.append(Compiler("nvcc", (*launcher, nvcc, "-Xcudafe", "--error_limit=100000")))
    if shutil.which("hipcc"):
        version = run_command(["hipcc", f"--offload-arch={HIP_ARCH}", "--version"]).stdout
        hip_clang = "clang-" + re.findall(r"clang version (\d+)", version)[0]
        compilers.append(Compiler("hipcc", (*launcher, "hipcc", f"--offload-arch={HIP_ARCH}",
                                            *CLANG_FLAGS),
                                  (hip_clang, "--target=amdgcn-amd-amdhsa",
                                   f"-mcpu={HIP_ARCH}", "-nogpulib", *CLANG_FLAGS)))
    if nvcc and shutil.which("clang++-22"):
        cuda_root = find_cuda_root(nvcc)
        compilers.append(Compiler("clang",
                                  (*launcher, "clang++-22", f"--cuda-path={cuda_root}", "-O2",
                                   "-Wno-unknown-cuda-version", *CLANG_FLAGS),
                                  ("clang-22", "--target=nvptx64-nvidia-cuda",
                                   f"-march={CUDA_ARCH}", *CLANG_FLAGS)))
    return compilers


def parse_errors(output: str) -> list[str]:
    """Returns the errors in a compiler's `output`, each with its notes and backtrace."""
    severity_pattern = r"[\d)]: (?:fatal )?(?:error|warning)\b|^ptxas|lld: error|^error: "
    diagnostics = re.split(rf"\n(?=.*(?:{severity_pattern}))", output, flags=re.M)
    return [text for text in diagnostics if re.match(r"(?:(?!warning).)*\b(error|fatal)", text)]


def get_error_lines(error: str, source: Path) -> set[int]:
    """Returns the line numbers in `source` of `error`, its notes and its backtrace."""
    name = re.escape(source.name)
    locations = re.findall(rf"{name}[:(](\d+)|at line (\d+)(?: of \S*{name})?\s*$", error, re.M)
    return {int(line or backtrace_line) for line, backtrace_line in locations}
