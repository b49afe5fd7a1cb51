"""Compiles many generated programs in one source file, and attributes the results to each.

A compiler spends most of its time on headers, so this is much faster than one file per program.
"""

import bisect
import dataclasses
import itertools
import operator
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import compilers
from compilers import Compiler
from generate_programs import LIBRARY_HEADER, Program, get_prologue

# The corrected program of program N has the index N + CORRECTED_OFFSET.
CORRECTED_OFFSET = 10 ** 7
# The undefined functions that ptxas resolves.
DEVICE_RUNTIME = {"vprintf", "malloc", "free", "__assertfail"}


class Batch:
    """Programs of one configuration, concatenated into one file."""

    def __init__(self, directory: Path, programs: Sequence[Program]) -> None:
        self.programs = programs
        configuration = programs[0].configuration
        self.source = self.path = directory / "main.cu"
        self.include_flags = ["-isystem", str(directory / "third_party"),
                              "-isystem", str(directory / "include")]
        for name in ("third_party", "include"):
            (directory / name).mkdir(exist_ok=True)
        (directory / "third_party/library.h").write_text(LIBRARY_HEADER)
        if configuration.is_system_header:
            self.path = directory / "include/programs.h"
            self.source.write_text("#include <programs.h>\n")
        texts = [get_prologue(configuration.language.standard),
                 *(program.text for program in programs)]
        self.end_lines = list(itertools.accumulate(text.count("\n") for text in texts))
        self.path.write_text("".join(texts))

    def compile_source(self, compiler: Compiler, *arguments: str | Path) -> str | None:
        """Returns the diagnostics if `compiler` rejects the file; otherwise None."""
        result = compiler.compile_source(self.programs[0].configuration.language,
                                         *self.include_flags, *arguments, self.source)
        return result.stdout if result.returncode else None

    def get_programs_at(self, lines: Iterable[int]) -> set[Program]:
        indices = {bisect.bisect_left(self.end_lines, line) - 1 for line in lines}
        return {self.programs[index] for index in indices if 0 <= index < len(self.programs)}

    def find_failed_programs(self, output: str) -> set[Program]:
        """Maps the errors in `output` to programs. A namespace in the message takes precedence over
        its line number: the linker reports none, and nvcc's is wrong for implicit functions."""
        failed = set()
        for error in compilers.parse_errors(output):
            text = error if error.startswith("lld") else error.splitlines()[0]
            indices = set(map(int, re.findall(r"program(\d+)_", text)))
            failed |= ({program for program in self.programs if program.index in indices}
                       or self.get_programs_at(compilers.get_error_lines(error, self.path)))
        return failed


def split_ptx(ptx: str, kinds: str = "entry|func") -> dict[int, str]:
    """Returns the bodies of each program's functions of the given `kinds`, by program index."""
    bodies: dict[int, str] = defaultdict(str)
    for function in re.split(r"\n(?=[.\w ]*\.(?:entry|func)\b)", ptx):
        signature, _, body = function.partition("{")
        name = re.search(r"program(\d+)_", signature)
        if name and re.search(rf"\.({kinds})", signature):
            bodies[int(name[1])] += body
    return bodies


def compile_to_ptx(clang: Compiler, batch: Batch, directory: Path) -> str:
    """Returns Clang's PTX for one architecture; empty if it rejects the file."""
    architecture = batch.programs[0].configuration.language.cuda_architectures[0]
    failure = batch.compile_source(clang, "--no-offload-arch=all", f"--offload-arch={architecture}",
                                   "--cuda-device-only", "-S", "-o", directory / "main.s")
    return "" if failure else (directory / "main.s").read_text()


def find_unresolved_callers(clang: Compiler, batch: Batch, directory: Path) -> set[Program]:
    """Returns the programs that call an undefined function. ptxas names only one such function,
    and none of its callers."""
    ptx = compile_to_ptx(clang, batch, directory)
    names = set(re.findall(r"^\.extern \.func +(?:\(.*?\) )?(\w+)", ptx, re.M)) - DEVICE_RUNTIME
    bodies = split_ptx(ptx)
    return {program for program in batch.programs
            if any(re.search(rf"\b{name},", bodies[program.index]) for name in names)}


def find_rejected(compiler: Compiler, programs: Sequence[Program], directory: Path) -> set[Program]:
    """Returns the programs that `compiler` rejects. An error suppresses those of later phases, so
    the remaining programs are recompiled until they succeed."""
    if not programs:
        return set()
    batch = Batch(directory, programs)
    output = batch.compile_source(compiler, "-c", "-o", directory / "main.o")
    if output is None:
        return set()
    failed = batch.find_failed_programs(output)
    if "Unresolved extern function" in output and not compiler.is_nvcc:
        failed |= find_unresolved_callers(compiler, batch, directory)
    if failed:
        remaining = [program for program in programs if program not in failed]
        return failed | find_rejected(compiler, remaining, directory)
    if len(programs) == 1:
        return set(programs)
    middle_index = len(programs) // 2
    return (find_rejected(compiler, programs[:middle_index], directory)
            | find_rejected(compiler, programs[middle_index:], directory))


def count_operations(ptx: str) -> tuple[int, int, int]:
    """Returns the number of global loads up to 2; of global stores up to 3: the result, the marker
    and any other; and of bit-counting instructions up to 1. Optimizers agree on these counts, and a
    dropped call reduces one."""
    load_count, store_count = (
        sum(int(width or 1) for width in re.findall(
            rf"\b{opcode}(?:\.global)?(?:\.nc)?(?:\.v(\d))?\.[a-z]\d+\s", ptx))
        for opcode in ("ld", "st"))
    counts_bits = re.search(r"\b(clz|popc|bfind)\.", ptx) is not None
    return min(load_count, 2), min(store_count, 3), int(counts_bits)


def classify_ptx(nvcc: Compiler, programs: Sequence[Program], reference_ptx: str,
                 directory: Path) -> dict[int, str]:
    """Returns "miscompiles" for each of `programs`, all of which nvcc accepts, whose kernel lacks
    an operation of correct code on some architecture. That is the program's kernel in
    `reference_ptx` if it has one, and otherwise the corrected program's. Returns "undetermined"
    where a loop or a call makes the counts incomparable. The keys are program indices."""
    candidates = [program for program in programs if program.launches_kernel]
    if not candidates:
        return {}
    corrected = [dataclasses.replace(program, index=program.index + CORRECTED_OFFSET,
                                     body=program.corrected_body) for program in candidates]
    references = split_ptx(reference_ptx, "entry")
    verdicts: dict[int, str] = {}
    with tempfile.TemporaryDirectory() as ptx_directory:
        if output := Batch(directory, candidates + corrected).compile_source(
                nvcc, "-fatbin", "-o", directory / "main.fatbin", "-keep", "-keep-dir",
                ptx_directory):
            raise RuntimeError(f"nvcc rejects a corrected program:\n{output}")
        for ptx_file in Path(ptx_directory).glob("*.ptx"):
            bodies = split_ptx(ptx_file.read_text(), "entry")
            for program in candidates:
                expected = references[program.index] or bodies[program.index + CORRECTED_OFFSET]
                actual = bodies[program.index]
                if re.search(r"\b(bra|call)\b", actual):
                    verdicts.setdefault(program.index, "undetermined")
                elif any(map(operator.lt, count_operations(actual), count_operations(expected))):
                    verdicts[program.index] = "miscompiles"
    return verdicts
