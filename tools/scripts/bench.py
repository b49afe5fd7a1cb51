#!/usr/bin/env python3
"""Times gpulint against clang-tidy on the same files, with the same number of jobs.

Without BUILD-DIR it generates sources that use Debian's Eigen and rocPRIM, and times hipcc too.
clang-tidy runs one cheap check in the host and device passes, with flags translated for Clang. A
file that it cannot parse is excluded from every measurement. The project's files are not modified.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import bench_trees


@dataclass(frozen=True)
class CompileCommand:
    """One command of a compile database."""

    directory: str
    file: str
    arguments: tuple[str, ...]

    def matches_arguments(self, pattern: str) -> bool:
        return bool(re.search(pattern, " ".join(self.arguments)))

    @property
    def is_hip(self) -> bool:
        return self.file.endswith(".hip") or self.matches_arguments(r"hipcc |-x ?hip\b|-arch=gfx")

    @property
    def is_gpu(self) -> bool:
        return (self.is_hip or self.file.endswith(".cu")
                or self.matches_arguments(r"nvcc(_wrapper)? "))


@dataclass
class Timing:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float  # Of the largest single process.
    exit_status: int = 0
    output: str = ""


def measure_command(command: list[str], directory: str | Path) -> Timing:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=directory, stdout=log, stderr=log)
        _, wait_status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        log.seek(0)
        return Timing(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024,
                      process.returncode, log.read())


def measure_commands(commands: list[tuple[list[str], str]],
                     jobs: int) -> tuple[Timing, list[Timing]]:
    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        timings = list(pool.map(lambda command: measure_command(*command), commands))
    total = Timing(time.perf_counter() - start, sum(timing.cpu_seconds for timing in timings),
                   max(timing.peak_megabytes for timing in timings))
    return total, timings


def read_database(directory: Path) -> list[CompileCommand]:
    """Returns the first compile command of each GPU file, sorted by path."""
    entries: dict[str, CompileCommand] = {}
    for item in json.loads((directory / "compile_commands.json").read_text()):
        file = str(Path(item["directory"], item["file"]).resolve())
        arguments = item.get("arguments") or shlex.split(item["command"])
        entry = CompileCommand(item["directory"], file, tuple(arguments))
        if entry.is_gpu and Path(file).exists():
            entries.setdefault(file, entry)
    return [entries[file] for file in sorted(entries)]


def extract_parse_flags(arguments: Iterator[str], directory: str) -> Iterator[str]:
    for argument in arguments:
        if argument == "--options-file" or argument.startswith("@"):
            response_file = argument[1:] if argument[0] == "@" else next(arguments)
            text = Path(directory, response_file).read_text()
            yield from extract_parse_flags(iter(shlex.split(text)), directory)
        elif argument in ("-I", "-D", "-U", "-isystem", "-include"):
            yield from (argument, next(arguments))
        elif argument in ("-Xcompiler", "--compiler-options"):
            next(arguments)
        elif argument.startswith(("-I", "-D", "-U", "-isystem", "-std=", "--std=")):
            yield argument.replace("-isystem=", "-isystem")


class ClangTidy:
    """Runs clang-tidy 22 with the flags and stub headers it needs for nvcc 13 or HIP 5 code."""

    HIP_PRELUDE = """\
extern "C" __attribute__((device)) _Float16 __llvm_amdgcn_rcp_f16(_Float16);
typedef _Float16 bench_half2 __attribute__((ext_vector_type(2)));
extern "C" __attribute__((device)) bench_half2 __llvm_amdgcn_rcp_2f16(bench_half2);
"""

    def __init__(self, directory: Path, jobs: int) -> None:
        self.jobs = jobs
        self.stub_directory = directory / "stubs"
        self.stub_directory.mkdir()
        (self.stub_directory / "hip_prelude.h").write_text(self.HIP_PRELUDE)
        (self.stub_directory / "curand_mtgp32_kernel.h").touch()

    def get_vendor_flags(self, entry: CompileCommand) -> list[str]:
        command_line = " ".join(entry.arguments)
        if entry.is_hip:
            architecture = (re.findall(r"\bgfx\w+", command_line) or ["gfx90a"])[0]
            return ["-xhip", f"--offload-arch={architecture}", "-D__AMDGCN_WAVEFRONT_SIZE=64",
                    f"--rocm-path={os.environ.get('ROCM_PATH', '/usr')}",
                    "-include", str(self.stub_directory / "hip_prelude.h")]
        cuda_root = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
        version = int(re.findall(r"define CUDA_VERSION (\d+)",
                                 (cuda_root / "include/cuda.h").read_text())[0])
        architecture = (re.findall(r"\b(?:sm|compute)_(\d+a?)", command_line) or ["80"])[0]
        return ["-xcuda", f"--offload-arch=sm_{architecture}", f"--cuda-path={cuda_root}",
                f"-isystem{cuda_root}/include/cccl", f"-D__CUDACC_VER_MAJOR__={version // 1000}",
                f"-D__CUDACC_VER_MINOR__={version % 1000 // 10}",
                # Without the device libraries, Clang assumes the launch call of CUDA 9.
                "-Xclang", "-target-sdk-version=12.9",
                *["-fgpu-rdc"] * entry.matches_arguments(r"-rdc=true| -dc ")]

    def make_command(self, entry: CompileCommand, side: str) -> list[str]:
        return ["clang-tidy-22", "--quiet", "--config={Checks: '-*,misc-unused-alias-decls'}",
                entry.file, "--", *self.get_vendor_flags(entry), f"--cuda-{side}-only", "-nogpulib",
                "-w", "-Wno-missing-template-arg-list-after-template-kw",
                f"-idirafter{self.stub_directory}",
                *extract_parse_flags(iter(entry.arguments), entry.directory)]

    def measure_run(self,
                    entries: list[CompileCommand]) -> tuple[Timing, dict[CompileCommand, float]]:
        """Returns the total timing, and the CPU time of each file that parsed in both passes."""
        total, timings = measure_commands([(self.make_command(entry, side), entry.directory)
                                           for entry in entries for side in ("host", "device")],
                                          self.jobs)
        cpu_by_entry = {}
        for entry, host, device in zip(entries, timings[::2], timings[1::2]):
            errors = re.findall(r"error: .*", host.output + device.output)
            if errors or host.exit_status or device.exit_status:
                print(f"excluded, clang-tidy failed: {entry.file}: {errors[:1]}", flush=True)
            else:
                cpu_by_entry[entry] = host.cpu_seconds + device.cpu_seconds
        return total, cpu_by_entry


class Gpulint:
    def __init__(self, executable: Path, directory: Path, root: Path) -> None:
        self.executable, self.directory, self.root = executable, directory, root

    def measure_run(self, entries: list[CompileCommand], jobs: int, cold: bool = False) -> Timing:
        if cold:
            shutil.rmtree(self.directory / "cache", ignore_errors=True)
        database = json.dumps([vars(entry) for entry in entries])
        (self.directory / "compile_commands.json").write_text(database)
        timing = measure_command([str(self.executable), "-p", str(self.directory), f"-j{jobs}",
                                  "--cache-dir", str(self.directory / "cache"),
                                  *(entry.file for entry in entries)], self.root)
        if timing.exit_status not in (0, 1):
            sys.exit(f"{timing.output[-3000:]}gpulint exited with status {timing.exit_status}: "
                     "the run is incomplete, so its timings are invalid")
        return timing


def make_compile_command(entry: CompileCommand, output: Path) -> list[str]:
    """Returns the command of `entry` with its -o and -MF files redirected to `output`."""
    arguments = list(entry.arguments)
    for index, argument in enumerate(arguments[:-1]):
        if argument in ("-o", "-MF"):
            arguments[index + 1] = f"{output}{argument}"
    return arguments if "-o" in arguments else [*arguments, "-o", str(output)]


def make_editable_copy(entry: CompileCommand, directory: Path) -> CompileCommand:
    copy = directory / Path(entry.file).name
    shutil.copyfile(entry.file, copy)
    arguments = [str(copy) if str(Path(entry.directory, argument).resolve()) == entry.file
                 else argument for argument in entry.arguments]
    return replace(entry, file=str(copy), arguments=(*arguments, f"-I{Path(entry.file).parent}"))


def print_row(label: str, timing: Timing, baseline: Timing | None = None) -> None:
    ratio = f"{baseline.wall_seconds / timing.wall_seconds:.2f}x" if baseline else ""
    print(f"| {label:34} | {timing.wall_seconds:8.3f} | {timing.cpu_seconds:8.2f} "
          f"| {timing.peak_megabytes:7.0f} | {ratio:>8} |", flush=True)


def measure_median(run_count: int, measure: Callable[[], Timing]) -> Timing:
    return sorted((measure() for _ in range(run_count)),
                  key=lambda timing: timing.wall_seconds)[run_count // 2]


def find_project_root(entries: list[CompileCommand]) -> Path:
    common = os.path.commonpath([Path(entry.file).parent for entry in entries])
    git_result = subprocess.run(["git", "rev-parse", "--show-toplevel"], cwd=common,
                                capture_output=True, text=True)
    return Path(git_result.stdout.strip() or common)


def run_comparison(args: argparse.Namespace, directory: Path) -> None:
    entries = read_database(args.build or bench_trees.write_library_tree(directory / "tree"))
    if args.sample and args.sample < len(entries):
        entries = [entries[index * len(entries) // args.sample] for index in range(args.sample)]
    if not entries:
        sys.exit("compile_commands.json has no CUDA or HIP file")
    tidy = ClangTidy(directory, args.jobs)
    baseline, cpu_by_entry = tidy.measure_run(entries)
    if not cpu_by_entry:
        sys.exit("clang-tidy parsed no file")
    if len(cpu_by_entry) < len(entries):
        entries = list(cpu_by_entry)
        baseline, _ = tidy.measure_run(entries)

    print(f"\n{len(entries)} files, {args.jobs} jobs. "
          "Each ratio is the wall time of the run after the colon divided by the row's.\n")
    print(f"| {'Run':34} |   Wall s |    CPU s | Peak MB |    Ratio |\n|---|--:|--:|--:|--:|")
    print_row("clang-tidy, both sides", baseline)
    gpulint = Gpulint(args.gpulint, directory, find_project_root(entries))
    cold = gpulint.measure_run(entries, args.jobs, cold=True)
    print_row("gpulint cold : clang-tidy", cold, baseline)
    print_row("nothing changed : clang-tidy",
              measure_median(5, lambda: gpulint.measure_run(entries, args.jobs)), baseline)

    median_entry = sorted(cpu_by_entry,
                          key=lambda entry: cpu_by_entry[entry])[len(cpu_by_entry) // 2]
    copy = make_editable_copy(median_entry, directory)
    edited = [copy if entry == median_entry else entry for entry in entries]
    gpulint.measure_run(edited, args.jobs)

    def edit_and_run() -> Timing:
        with open(copy.file, "a") as source:
            source.write(f"\ninline void edit{time.time_ns()}() {{}}\n")
        return gpulint.measure_run(edited, args.jobs)

    one_file, _ = tidy.measure_run([median_entry])
    print_row("clang-tidy on the median file", one_file)
    print_row("that file edited : clang-tidy", measure_median(3, edit_and_run), one_file)

    one_job = cold if args.jobs == 1 else gpulint.measure_run(entries, 1, cold=True)
    print_row("gpulint cold, one job", one_job)
    print_row("two jobs : one job",
              cold if args.jobs == 2 else gpulint.measure_run(entries, 2, cold=True), one_job)

    if args.compiler if args.compiler is not None else not args.build:
        build, timings = measure_commands([(make_compile_command(entry, directory / f"{index}.o"),
                                            entry.directory)
                                           for index, entry in enumerate(entries)], args.jobs)
        if failed := [timing for timing in timings if timing.exit_status]:
            sys.exit(f"{failed[0].output[-3000:]}the compiler failed on {len(failed)} files")
        print_row("the real compiler", build)
        print_row("gpulint cold : the compiler", cold, build)


def run_scaling(args: argparse.Namespace, directory: Path) -> None:
    print("| Parameter | Sizes | Cold wall s | Ratio | Parent's peak MB |\n|---|---|---|--:|---|")
    for name, parameter, size in [("files", "file_count", 20), ("depth", "call_depth", 500),
                                  ("findings", "finding_count", 1000)]:
        size = args.sample or size
        cold_seconds, parent_megabytes = [], []
        for scaled_size in (size, 10 * size):
            tree = bench_trees.write_scaled_tree(directory / f"{name}{scaled_size}",
                                                 **{parameter: scaled_size})
            gpulint = Gpulint(args.gpulint, directory, tree)
            entries = read_database(tree)
            cold_seconds.append(gpulint.measure_run(entries, args.jobs, cold=True).wall_seconds)
            # With every result in the cache no worker starts, so the peak is the parent's.
            parent_megabytes.append(gpulint.measure_run(entries, args.jobs).peak_megabytes)
        print(f"| {name} | {size}, {10 * size} | {cold_seconds[0]:.2f}, {cold_seconds[1]:.2f} "
              f"| {cold_seconds[1] / cold_seconds[0]:.1f}x "
              f"| {parent_megabytes[0]:.0f}, {parent_megabytes[1]:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, metavar="BUILD-DIR",
                        help="a directory that contains compile_commands.json")
    parser.add_argument("--gpulint", type=lambda path: Path(path).resolve(),
                        default="build/bin/gpulint")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--sample", type=int, metavar="N",
                        help="measure N evenly spaced files; with --scaling, the smaller size")
    parser.add_argument("--compiler", action=argparse.BooleanOptionalAction,
                        help="also time the commands in the compile database")
    parser.add_argument("--scaling", action="store_true",
                        help="time gpulint alone on ten times the files, call depth and findings")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gpulint-bench-") as directory:
        (run_scaling if args.scaling else run_comparison)(args, Path(directory).resolve())


if __name__ == "__main__":
    main()
