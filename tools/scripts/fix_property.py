#!/usr/bin/env python3
"""Tests that safe fixes break no build and change no result, on seeded programs.

Most programs combine a fault from fix_programs.py with a context. The rest vary the faulty example
of a check in the manual, so that every fix is covered. A configuration is a compiler, with or
without -DALTERNATIVE, which is never passed to gpulint. Each that builds before --fix must build
after it, and a host build must print the same results.
"""

import argparse
import itertools
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import compilers
from fix_programs import FAULTS, Program, make_program, vary_example
from manual_examples import Example, parse_manual, split_files

STANDARDS = (11, 14, 17)
MACRO_FLAGS: tuple[list[str], ...] = ([], ["-DALTERNATIVE"])
HIPCC = ["hipcc", f"--offload-arch={compilers.HIP_ARCH}", "-w", *compilers.CLANG_FLAGS, "-x", "hip"]
NVCC = ["nvcc", f"-arch={compilers.CUDA_ARCH}", "-Xcudafe", "--error_limit=100000"]
GPU_COMMANDS = [HIPCC] + [NVCC] * bool(shutil.which("nvcc"))
COMMANDS_BY_SUFFIX = {".cu": GPU_COMMANDS, ".hip": [HIPCC], ".c": [["gcc"]], ".cpp": [["g++"]],
                      ".cl": [["clang-22", "-x", "cl", "-target", "spir64", "-emit-llvm"]]}


@dataclass
class TestResult:
    failures: list[str]
    counts: Counter[str]


def write_files(directory: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def is_changed(directory: Path, files: dict[str, str]) -> bool:
    return any((directory / name).read_text() != text for name, text in files.items())


def run_fix(gpulint: Path, directory: Path, *arguments: str) -> None:
    result = subprocess.run([gpulint, "--fix", "-j1", *arguments], cwd=directory,
                            capture_output=True, text=True)
    if result.returncode not in (0, 1, 2) or "no fix was applied" in result.stderr:
        sys.exit(f"gpulint failed in {directory}:\n{result.stderr}")


def build_programs(command: list[str], directory: Path, programs: list[Program]) -> dict[str, str]:
    """Returns the programs that build, with their output if `command` is the host compiler.

    They share one translation unit. Programs with errors are removed until the rest builds.
    """
    is_host = command[0] == "g++"
    remaining = {program.name: program.host_source if is_host else "kernel.cu"
                 for program in programs if program.host_source or not is_host}
    while remaining:
        text = "".join(f'#include "{name}/{source}"\n' for name, source in remaining.items())
        if is_host:
            text += f"int main() {{ {''.join(f'{name}::printResults();' for name in remaining)} }}"
        (directory / "all.cu").write_text(text + "\n")
        result = compilers.run_command([*command, directory / "all.cu", "-o",
                                        directory / "all.out"])
        if result.returncode == 0:
            break
        failed = remaining.keys() & re.findall(r"p\d{4}", " ".join(
            line for line in result.stdout.splitlines() if re.search("error|fatal", line)))
        failed = failed or remaining.keys() & re.findall(r"p\d{4}", result.stdout)
        if not failed:
            sys.exit(f"{shlex.join(command)} failed outside the programs:\n{result.stdout[-3000:]}")
        remaining = {name: source for name, source in remaining.items() if name not in failed}
    output = compilers.run_command([directory / "all.out"]).stdout if is_host and remaining else ""
    return {name: " ".join(re.findall(rf"^{name} (.*)", output, re.M)) for name in remaining}


def test_batch(gpulint: Path, directory: Path, programs: list[Program], standard: int,
               has_database: bool) -> TestResult:
    before, after = directory / "before", directory / "after"
    standard_flag = f"-std=c++{standard}"
    for program, tree in itertools.product(programs, (before, after)):
        write_files(tree / program.name, program.files)
    if has_database:
        (after / "compile_commands.json").write_text(json.dumps([
            {"directory": str(after / program.name), "file": source,
             "arguments": [*command, standard_flag, "-c", source]}
            for program in programs
            for command, source in ((["nvcc"], "kernel.cu"), (HIPCC[:2], "kernel.cu"),
                                    (["g++", "-x", "c++"], program.host_source)) if source]))
    run_fix(gpulint, after, "--targets", "nvcc,hipcc")
    changed = [program for program in programs if is_changed(after / program.name, program.files)]

    result = TestResult([], Counter(programs=len(programs), fixed=len(changed)))
    host_command = ["g++", "-w", "-pedantic-errors", "-x", "c++"]
    for compiler, macro_flags in itertools.product(
            [host_command, *([*command, "-c"] for command in GPU_COMMANDS)], MACRO_FLAGS):
        command = [*compiler, standard_flag, *macro_flags]
        expected = build_programs(command, before, changed)
        candidates = [program for program in changed if program.name in expected]
        actual = build_programs(command, after, candidates)
        result.counts["configurations"] += len(expected)
        for program in candidates:
            # Sharing a translation unit can cause false differences, so retest in isolation.
            if actual.get(program.name) != expected[program.name]:
                old, new = (build_programs(command, tree, [program]) for tree in (before, after))
                if old and old != new:
                    result.failures.append(f"{after / program.name} ({program.description}): "
                                           f"{shlex.join(command)} gave {old} before --fix, "
                                           f"{new} after")
    return result


def test_example(gpulint: Path, directory: Path, example: Example, seed: str) -> TestResult:
    files = split_files(example.suffix, vary_example(example.code, random.Random(seed)))
    before, after = directory / "before", directory / "after"
    write_files(before, files)
    write_files(after, files)
    flags = shlex.split(example.flags)
    run_fix(gpulint, after, "--targets", "all", "--checks", "*", "--", *flags)
    result = TestResult([], Counter(programs=1, fixed=is_changed(after, files)))
    if not result.counts["fixed"]:
        return result
    for name, macro_flags in itertools.product(files, MACRO_FLAGS):
        for compiler in COMMANDS_BY_SUFFIX.get(Path(name).suffix, []):
            command = [*compiler, *macro_flags, "-c", "-o", "/dev/null",
                       *(flag for flag in flags
                         if compiler == NVCC or not flag.startswith(("--ex", "-arch", "-rdc")))]
            result.counts["configurations"] += 1
            if (compilers.run_command([*command, after / name]).returncode
                    and not compilers.run_command([*command, before / name]).returncode):
                result.failures.append(f"{after / name} ({example.check}): "
                                       f"{shlex.join(command)} fails")
    return result


def make_batches(generator: random.Random, count: int,
                 batch_size: int) -> Iterator[tuple[list[Program], int, bool]]:
    """Yields programs with their standard, and whether they have a compile database."""
    for index, first_index in enumerate(range(0, count, batch_size)):
        standard = STANDARDS[index % len(STANDARDS)]
        faults = [name for name, fault in FAULTS.items() if fault.standard <= standard]
        generator.shuffle(faults)
        yield ([make_program(f"p{program_index:04}", faults[program_index % len(faults)], standard,
                             generator)
                for program_index in range(first_index, min(first_index + batch_size, count))],
               standard,
               index % 2 == 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulint", type=lambda path: Path(path).resolve(),
                        default="build/bin/gpulint")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--batch-size", type=int, default=150)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--work", type=Path, help="keep the programs in this directory")
    args = parser.parse_args()

    generator = random.Random(args.seed)
    manual = parse_manual(compilers.run_command([args.gpulint, "--explain", "all"]).stdout)
    examples = [example for example in itertools.chain(*manual.values())
                if example.kind == "Incorrect"]
    generator.shuffle(examples)
    example_count = args.count * 15 // 100
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(args.jobs) as pool:
        work_directory = (args.work or Path(temporary)).resolve()
        futures = [pool.submit(test_batch, args.gpulint, work_directory / f"batch{index}", *batch)
                   for index, batch in enumerate(
                       make_batches(generator, args.count - example_count, args.batch_size))]
        futures += [pool.submit(test_example, args.gpulint, work_directory / f"example{index}",
                                examples[index % len(examples)], f"{args.seed}/{index}")
                    for index in range(example_count)]
        counts: Counter[str] = Counter()
        for future in futures:
            result = future.result()
            counts += result.counts + Counter(failures=len(result.failures))
            print("".join(f"{failure}\n" for failure in result.failures), end="", flush=True)
    print(f"{counts['fixed']} of {counts['programs']} programs were fixed; {counts['failures']} of "
          f"{counts['configurations']} configurations broke or changed a result")
    return int(counts["failures"] > 0 or counts["fixed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
