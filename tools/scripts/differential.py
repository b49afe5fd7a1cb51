#!/usr/bin/env python3
"""Compares gpulint's verdicts with nvcc, hipcc and Clang on generated programs.

Programs are batched into files. Every mismatch is then confirmed on the program in isolation.
"""

import argparse
import hashlib
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import compilers
from batches import Batch, classify_ptx, compile_to_ptx, find_rejected
from compilers import Compiler
from generate_programs import CONFIGURATIONS, Program, generate_program, get_prologue

REQUIRED_AGREEMENT = 0.995
# In ascending order of severity. A verdict that gpulint reports only as a risk counts as "accepts".
VERDICTS = ("accepts", "miscompiles", "rejects")


@dataclass
class LintResult:
    """gpulint's result for one program."""

    verdicts: dict[str, str] = field(default_factory=lambda: defaultdict(lambda: "accepts"))
    messages: list[str] = field(default_factory=list)
    fails: bool = False  # gpulint would exit with a nonzero status.

    def add_finding(self, finding: dict[str, Any]) -> None:
        self.messages.append(f"{finding['message']} [{finding['check']}]")
        self.fails |= finding["severity"] == "error"
        for toolchain, verdict in finding["verdicts"].items():
            if verdict in VERDICTS:
                self.verdicts[toolchain] = max(self.verdicts[toolchain], verdict,
                                               key=VERDICTS.index)


class BatchComparison:
    """Compares gpulint with the compilers on programs of one configuration."""

    def __init__(self, options: argparse.Namespace, installed: list[Compiler],
                 programs: Sequence[Program], directory: Path) -> None:
        self.options = options
        self.programs = programs
        self.directory = directory
        self.configuration = programs[0].configuration
        self.compilers = [compiler for compiler in installed
                          if compiler.toolchain in self.configuration.toolchains]
        self.clang = next((compiler for compiler in installed if compiler.toolchain == "clang"),
                          None)
        self.counts: Counter[str] = Counter()

    def run_cached(self, step: str, programs: Sequence[Program],
                   compute: Callable[[], dict[int, str]]) -> dict[int, str]:
        """Returns the result of `compute`: verdicts for some of `programs`, by index."""
        if not self.options.remember:
            return compute()
        key = repr((step, get_prologue(self.configuration.language.standard), programs))
        cache_file = self.options.remember / hashlib.sha256(key.encode()).hexdigest()
        if not cache_file.exists():
            cache_file.write_text(json.dumps(list(compute().items())))
        return dict(json.loads(cache_file.read_text()))

    def get_rejected(self, compiler: Compiler, programs: Sequence[Program]) -> dict[int, str]:
        return self.run_cached(compiler.toolchain, programs, lambda: {
            program.index: "rejects"
            for program in find_rejected(compiler, programs, self.directory)})

    def compile_reference(self, programs: Sequence[Program]) -> str:
        """Returns Clang's PTX for the library calls among `programs` that it accepts. A library
        call has no corrected form that computes the same result."""
        calls = [program for program in programs if program.calls_library]
        if not self.clang or not calls:
            return ""
        rejected = self.get_rejected(self.clang, programs if len(programs) == 1 else self.programs)
        accepted = [program for program in calls if program.index not in rejected]
        return compile_to_ptx(self.clang, Batch(self.directory, accepted),
                              self.directory) if accepted else ""

    def query_compiler(self, compiler: Compiler, programs: Sequence[Program]) -> dict[Program, str]:
        verdicts = self.get_rejected(compiler, programs)
        if compiler.is_nvcc:
            accepted = [program for program in programs if program.index not in verdicts]
            verdicts |= self.run_cached("ptx", accepted, lambda: classify_ptx(
                compiler, accepted, self.compile_reference(accepted), self.directory))
        return {program: verdicts.get(program.index, "accepts") for program in programs}

    def run_gpulint(self, batch: Batch, *extra_options: str) -> dict[str, Any]:
        language = self.configuration.language
        result = subprocess.run(
            [*self.options.launcher, self.options.gpulint, "--sdk", self.options.sdk, "-j1",
             "--targets", ",".join(compiler.toolchain for compiler in self.compilers),
             "--format", "json", *extra_options, batch.source.name, "--", *batch.include_flags,
             f"-std=c++{language.standard}", *language.common_flags,
             *compilers.get_nvcc_flags(language)],
            cwd=self.directory, capture_output=True, text=True, check=False)
        if not result.stdout:
            raise RuntimeError(f"gpulint wrote no report:\n{result.stderr}")
        return dict(json.loads(result.stdout))

    def query_gpulint(self, programs: Sequence[Program]) -> dict[Program, LintResult]:
        batch = Batch(self.directory, programs)
        report = self.run_gpulint(batch)
        if programs is self.programs:
            self.counts["unsound"] += (self.run_gpulint(batch, "--no-shortcuts")["findings"]
                                       != report["findings"])
        results = {program: LintResult() for program in programs}
        for finding in report["findings"]:
            for program in batch.get_programs_at(
                    location["line"] for location in [finding, *finding["notes"]]
                    if location["file"].endswith(batch.path.name)):
                results[program].add_finding(finding)
        if len(programs) == 1 and not report["complete"]:
            results[programs[0]].fails = True
            results[programs[0]].messages += [file["reason"] for file in report["files"]
                                              if file["status"] == "incomplete"]
        return results

    def find_mismatches(self, program: Program, actual: dict[str, str],
                        result: LintResult) -> list[str]:
        """Returns the toolchains whose `actual` verdict differs from gpulint's. Only the PTX of a
        kernel can show a miscompile."""
        mismatches = []
        for toolchain, verdict in actual.items():
            if verdict == "undetermined" or not program.launches_kernel:
                agrees = (verdict == "rejects") == (result.verdicts[toolchain] == "rejects")
            else:
                agrees = verdict == result.verdicts[toolchain]
            mismatches += [toolchain] * (not agrees)
        return mismatches

    def compare_verdicts(self) -> Counter[str]:
        """Prints each mismatch, and returns the counts."""
        verdicts = {compiler.toolchain: self.query_compiler(compiler, self.programs)
                    for compiler in self.compilers}
        for program, result in self.query_gpulint(self.programs).items():
            actual = {toolchain: verdicts[toolchain][program] for toolchain in verdicts}
            if self.find_mismatches(program, actual, result) and not self.options.unconfirmed:
                result = self.query_gpulint([program])[program]
                mismatches = self.find_mismatches(program, actual, result)
                actual |= {compiler.toolchain: self.query_compiler(compiler, [program])[program]
                           for compiler in self.compilers if compiler.toolchain in mismatches}
            mismatches = self.find_mismatches(program, actual, result)
            is_faulty = bool({"rejects", "miscompiles"} & set(actual.values()))
            is_missed = is_faulty and not result.fails
            self.counts.update(f"{toolchain} {verdict}" for toolchain, verdict in actual.items())
            self.counts.update(verdicts=len(actual), mismatches=len(mismatches), missed=is_missed)
            if mismatches:
                self.report_mismatch(program, result, is_missed, ", ".join(
                    f"{toolchain} {actual[toolchain]} (gpulint: {result.verdicts[toolchain]})"
                    for toolchain in mismatches))
        return self.counts

    def report_mismatch(self, program: Program, result: LintResult, is_missed: bool,
                        verdicts: str) -> None:
        print(f"{program.index} ({program.label}; configuration "
              f"{CONFIGURATIONS.index(self.configuration)}): {verdicts}{'; exits 0' * is_missed}; "
              + ("; ".join(result.messages) or "no finding"), flush=True)
        if self.options.keep:
            (self.options.keep / f"program{program.index}.cu").write_text(
                f"// {self.configuration}\n// {verdicts}\n"
                f"{get_prologue(self.configuration.language.standard)}{program.text}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--configurations", type=int, nargs="+", metavar="INDEX",
                        default=range(len(CONFIGURATIONS)), choices=range(len(CONFIGURATIONS)),
                        help="the commands to use, from CONFIGURATIONS in generate_programs.py")
    parser.add_argument("--batch-size", type=int, default=300, help="programs per source file")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--gpulint", type=lambda path: Path(path).resolve(),
                        default=Path(__file__).resolve().parents[2] / "build/bin/gpulint")
    parser.add_argument("--sdk", choices=["auto", "builtin"], default="auto")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="save the mismatching programs in DIR")
    parser.add_argument("--remember", type=Path, metavar="DIR",
                        help="cache compiler verdicts in DIR; delete it when a compiler changes")
    parser.add_argument("--unconfirmed", action="store_true",
                        help="do not retest mismatching programs in isolation")
    parser.add_argument("--launcher", type=shlex.split, default=[],
                        help="a command prefix for each compiler invocation, such as nice")
    options = parser.parse_args()
    if min(options.count, options.batch_size, options.jobs) < 1:
        parser.error("--count, --batch-size and --jobs must be positive")
    return options


def main() -> int:
    options = parse_arguments()
    for output_directory in (options.keep, options.remember):
        if output_directory:
            output_directory.mkdir(parents=True, exist_ok=True)
    installed = compilers.find_installed(options.launcher)
    configurations = []
    for index in options.configurations:
        configuration = CONFIGURATIONS[index]
        if (shutil.which(configuration.language.host_compiler)
                and any(compiler.toolchain in configuration.toolchains for compiler in installed)):
            configurations.append(configuration)
        else:
            print(f"configuration {index} is skipped: a compiler is not installed")
    if not configurations:
        sys.exit("no configuration has its compilers installed")
    groups = defaultdict(list)
    for index in range(options.count):
        program = generate_program(options.seed, index, configurations)
        groups[program.configuration].append(program)

    def compare_batch(programs: list[Program]) -> Counter[str]:
        with tempfile.TemporaryDirectory() as directory:
            return BatchComparison(options, installed, programs, Path(directory)).compare_verdicts()

    with ThreadPoolExecutor(options.jobs) as pool:
        counts: Counter[str] = sum(
            pool.map(compare_batch, [group[start:start + options.batch_size]
                                     for group in groups.values()
                                     for start in range(0, len(group), options.batch_size)]),
            Counter())
    for compiler in installed:
        print(compiler.toolchain, ", ".join(
            f"{verdict} {counts[f'{compiler.toolchain} {verdict}']}"
            for verdict in (*VERDICTS, "undetermined")))
    agreement = 1 - counts["mismatches"] / counts["verdicts"]
    print(f"{counts['verdicts'] - counts['mismatches']} of {counts['verdicts']} verdicts agree "
          f"({agreement:.2%}); {counts['missed']} faulty programs exit 0; "
          f"--no-shortcuts changes the findings of {counts['unsound']} files")
    return int(agreement < REQUIRED_AGREEMENT or counts["missed"] > 0 or counts["unsound"] > 0)


if __name__ == "__main__":
    sys.exit(main())
