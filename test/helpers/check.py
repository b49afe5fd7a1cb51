"""Runs gpulint on a copy of a test file, and requires exactly the findings that the file expects.

    // RUN: %check %s [OPTIONS] [GPULINT-OPTIONS] [-- COMPILER-FLAGS]

    f(x); // EXPECT: error host-call [nvcc,hipcc] substring of the message
    // EXPECT+1: warning std-call
    // EXPECT-2: note substring of a note of any finding
    // FIXED: a FileCheck pattern for the text after --fix

The toolchains, if given, are exactly those that do not accept the code. A line "//--- NAME" starts
another file; all files except headers are checked. The copy contains no directives.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Finding = dict[str, Any]

SOURCE_SUFFIXES = {".cu", ".hip", ".cl", ".c", ".cc", ".cpp"}
DIRECTIVE = re.compile(r"\s*// ?(?!NOLINT|TODO)([A-Z][A-Z0-9_-]*?)([+-]\d+)?: ?(.*)$")
EXPECTATION = re.compile(r"(error|warning) ([\w-]+)(?: \[([\w, ]*)\])? ?(.*)|note ?(.*)")
COMPILERS = {
    "hipcc": "hipcc --offload-arch=gfx90a -std=c++17 -ferror-limit=0 -x hip -c -o /dev/null",
    "nvcc": "nvcc -arch=sm_80 -Werror cross-execution-space-call -x cu -c -o /dev/null",
    "clang": "clang++-22 --offload-arch=sm_80 -Wno-unknown-cuda-version -std=c++17 -ferror-limit=0"
             " -x cuda -fsyntax-only",
    "opencl": "clang-22 -x cl -target spir64 -ferror-limit=0 -fsyntax-only",
    "gcc": "gcc -fsyntax-only",
    "g++": "g++ -fsyntax-only",
}
CUDA_SDK_COMPILERS = ("nvcc", "clang")
NVCC_ONLY_FLAGS = ("--expt-", "--extended-lambda", "-rdc", "-arch")
# A source location as Clang, GCC and nvcc print it, also in an instantiation backtrace.
LOCATION = re.compile(r"([\w./-]+)[:(](\d+)[:)]|at line (\d+)(?: of ([\w./-]+))?")
# lit_format.py reports a test that prints this as skipped.
SKIP_MARKER = "SKIPPED: the CUDA SDK is not installed"


@dataclass
class Expectation:
    file: str
    line: int
    severity: str
    check: str
    toolchains: set[str] | None
    text: str

    def matches_finding(self, finding: Finding) -> bool:
        if self.severity == "note":
            return any(self.matches_diagnostic(note) for note in finding["notes"])
        return (
            self.matches_diagnostic(finding)
            and (self.severity, self.check) == (finding["severity"], finding["check"])
            and self.toolchains in (None, set(finding["toolchains"]))
        )

    def matches_diagnostic(self, diagnostic: Finding) -> bool:
        is_same_line = (diagnostic["file"], diagnostic["line"]) == (self.file, self.line)
        return is_same_line and self.text in diagnostic["message"]


def parse_expectation(file: str, line: int, text: str) -> Expectation:
    match = EXPECTATION.fullmatch(text.strip())
    if not match:
        sys.exit(f"line {line}: expected 'error|warning CHECK [TOOLCHAINS] TEXT' or 'note TEXT'")
    if not match[1]:
        return Expectation(file, line, "note", "", None, match[5])
    toolchains = None if match[3] is None else set(re.findall(r"\w+", match[3]))
    return Expectation(file, line, match[1], match[2], toolchains, match[4])


def extract_files(
    test: Path, directory: Path, prefixes: list[str]
) -> tuple[list[str], list[Expectation]]:
    """Writes the files of `test` to `directory`, preserving their line numbers in `test`."""
    name = test.name
    files: dict[str, list[str]] = {name: []}
    expectations = []
    for line_number, line in enumerate(test.read_text().splitlines(), 1):
        if line.startswith("//--- "):
            name = line.removeprefix("//--- ").strip()
            files[name] = [""] * line_number
            continue
        if directive := DIRECTIVE.search(line):
            line = line[: directive.start()]
            if directive[1] in prefixes:
                target_line = line_number + int(directive[2] or 0)
                expectations.append(parse_expectation(name, target_line, directive[3]))
        files[name].append(line)
    if len(files) > 1 and all(not line or line.startswith("//") for line in files[test.name]):
        del files[test.name]
    for name, lines in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text("\n".join(lines) + "\n")
    return list(files), expectations


def format_finding(finding: Finding) -> str:
    return "{file}:{line}: {severity} {check} [{0}] {message}".format(
        ",".join(finding["toolchains"]), **finding
    )


def find_mismatches(expectations: list[Expectation], findings: list[Finding]) -> list[str]:
    unexpected = list(findings)
    missing = []
    # Match the most specific expectations first, so that a general one cannot take their findings.
    for expected in sorted(expectations, key=lambda e: (-len(e.text), e.toolchains is None)):
        is_note = expected.severity == "note"
        match = next(filter(expected.matches_finding, findings if is_note else unexpected), None)
        if match is None:
            missing.append(f"missing    {expected.file}:{expected.line}: {expected.severity} "
                           f"{expected.check} {sorted(expected.toolchains or [])} {expected.text}")
        elif not is_note:
            unexpected.remove(match)
    return sorted(missing) + [f"unexpected {format_finding(finding)}" for finding in unexpected]


def is_diagnosed(finding: Finding, compiler_output: str) -> bool:
    """Whether `compiler_output` names the line of `finding` or of one of its notes."""
    locations = {(Path(match[1] or match[4] or "").name, int(match[2] or match[3]))
                 for match in LOCATION.finditer(compiler_output)}
    return any((name, diagnostic["line"]) in locations
               for diagnostic in [finding, *finding["notes"]]
               for name in (Path(diagnostic["file"]).name, ""))


@dataclass
class Workspace:
    """The extracted files, and the arguments for the programs that run on them."""

    directory: Path
    files: list[str]
    sources: list[str]
    options: list[str]
    flags: list[str]

    def run_command(self, command: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        print("$", shlex.join(command), flush=True)
        return subprocess.run(command, cwd=self.directory, input=stdin, capture_output=True,
                              text=True)

    def run_gpulint(self, *extra_options: str) -> list[Finding]:
        options = [*self.sources, "--format", "json", *self.options, *extra_options]
        result = self.run_command(["gpulint", *options, "--", *self.flags])
        print(result.stderr, end="")
        if result.returncode not in (0, 1):
            sys.exit(f"gpulint exited with {result.returncode}")
        return list(json.loads(result.stdout)["findings"])

    def read_files(self) -> str:
        return "".join((self.directory / name).read_text() for name in self.files)

    def compile_sources(self, compiler: str) -> str:
        """Returns the output of the failed compilations; empty if `compiler` accepts all."""
        unsupported_flags = () if compiler == "nvcc" else NVCC_ONLY_FLAGS
        command = COMPILERS[compiler].split()
        if any(flag.startswith("-gencode") for flag in self.flags):
            command = [argument for argument in command if not argument.startswith("-arch")]
        command += [flag for flag in self.flags if not flag.startswith(unsupported_flags)]
        results = [self.run_command([*command, source]) for source in self.sources]
        return "".join(f"{result.stderr}exit status {result.returncode}\n"
                       for result in results if result.returncode)

    def assert_accepted(self, compilers: list[str]) -> None:
        for compiler in filter_installed(compilers):
            if output := self.compile_sources(compiler):
                sys.exit(f"{output}{compiler} rejects the code")

    def compile_without(self, compiler: str, findings: list[Finding]) -> str:
        """Like compile_sources, with the lines of `findings` removed."""
        originals = {name: (self.directory / name).read_text() for name in self.files}
        for name, text in originals.items():
            lines = text.split("\n")
            for finding in findings:
                if finding["file"] == name:
                    index = finding["line"] - 1
                    lines[index] = remove_statement(lines[index], finding["column"])
            (self.directory / name).write_text("\n".join(lines))
        output = self.compile_sources(compiler)
        for name, text in originals.items():
            (self.directory / name).write_text(text)
        return output

    def assert_rejected(self, compilers: list[str], findings: list[Finding]) -> None:
        """Requires each compiler to reject every error that gpulint says it rejects. An error
        suppresses those of later phases, so confirmed lines are removed for the next attempt."""
        errors = [finding for finding in findings if finding["severity"] == "error"]
        for compiler in filter_installed(compilers):
            output = self.compile_sources(compiler)
            if "error" not in output.lower() or "fatal error: '" in output:
                sys.exit(f"{output}{compiler} accepts the code, or does not find a header")
            pending = [error for error in errors
                       if error["verdicts"].get(compiler, "rejects") == "rejects"]
            if len(pending) == 1:
                continue
            while (remaining := [error for error in pending if not is_diagnosed(error, output)]) \
                    and remaining != pending:
                pending = remaining
                output = self.compile_without(compiler, get_other_lines(errors, pending))
            # The assembler and the linker name no line: each must be the only cause of a failure.
            if remaining and (output := self.compile_without(compiler, errors)):
                sys.exit(f"{output}{compiler} fails without the marked lines, so it cannot confirm "
                         + format_finding(remaining[0]))
            for error in remaining:
                if not self.compile_without(compiler, get_other_lines(errors, [error])):
                    sys.exit(f"{compiler} accepts {format_finding(error)}")


def get_other_lines(findings: list[Finding], kept: list[Finding]) -> list[Finding]:
    kept_lines = {(finding["file"], finding["line"]) for finding in kept}
    return [finding for finding in findings if (finding["file"], finding["line"]) not in kept_lines]


def remove_statement(line: str, column: int) -> str:
    """Removes the code at `column`: the body of a one-line function, or else the whole line.
    Returns `line` unchanged if that would unbalance the braces."""
    if line.count("{") != line.count("}"):
        return line
    signature = re.match(r"\S.*?\)( const)? \{", line)
    return f"{signature[0]}}}" if signature and signature.end() < column else ""


def filter_installed(compilers: list[str]) -> list[str]:
    if shutil.which("nvcc") or set(compilers).isdisjoint(CUDA_SDK_COMPILERS):
        return compilers
    print(SKIP_MARKER)
    return [compiler for compiler in compilers if compiler not in CUDA_SDK_COMPILERS]


def get_default_compilers(source: str) -> list[str]:
    by_suffix = {".cu": ["hipcc", "nvcc"], ".hip": ["hipcc"], ".cl": ["opencl"], ".c": ["gcc"]}
    return by_suffix.get(Path(source).suffix, ["g++"])


def check_fix(workspace: Workspace, args: argparse.Namespace) -> None:
    options = ["--fix", "--unsafe-fixes"] if args.unsafe_fixes else ["--fix"]
    original = workspace.read_files()
    workspace.run_gpulint(*options)
    fixed = workspace.read_files()
    if args.unchanged:
        if fixed != original:
            sys.exit(f"{fixed}--fix changed the code")
        return
    if fixed == original:
        sys.exit("--fix changed nothing")
    result = workspace.run_command(
        ["FileCheck", str(args.test), f"--check-prefixes={args.fixed_prefix}"], fixed)
    if result.returncode:
        sys.exit(result.stderr)
    workspace.run_gpulint(*options)
    if workspace.read_files() != fixed:
        sys.exit(f"{workspace.read_files()}a second --fix changed the code again")
    workspace.assert_accepted(get_default_compilers(workspace.sources[0])
                              if args.compile_with is None else args.compile_with)


def parse_arguments(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    def split_names(text: str) -> list[str]:
        return [name for name in text.split(",") if name != "none"]

    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add_argument = parser.add_argument
    add_argument("test", type=lambda text: Path(text).resolve())
    add_argument("--prefix", type=split_names, default=["EXPECT"],
                 help="the directive prefixes of this run")
    add_argument("--only", type=split_names, help="the files to pass to gpulint and the compilers")
    add_argument("--rejected-by", type=split_names, default=[],
                 help=f"compilers that must confirm each error: {','.join(COMPILERS)}")
    add_argument("--accepted-by", type=split_names, default=[],
                 help="compilers that must accept the unmodified code")
    add_argument("--fix", action="store_true", help="fix, match FIXED, fix again, and compile")
    add_argument("--unsafe-fixes", action="store_true", help="like --fix, with unsafe fixes")
    add_argument("--unchanged", action="store_true", help="--fix must not change the code")
    add_argument("--fixed-prefix", default="FIXED")
    add_argument("--compile-with", type=split_names, help="compilers for the fixed code, or none")
    return parser.parse_known_args(arguments)


def main() -> None:
    arguments = sys.argv[1:]
    separator_index = arguments.index("--") if "--" in arguments else len(arguments)
    args, options = parse_arguments(arguments[:separator_index])
    with tempfile.TemporaryDirectory() as directory:
        files, expectations = extract_files(args.test, Path(directory), args.prefix)
        sources = args.only or [name for name in files if Path(name).suffix in SOURCE_SUFFIXES]
        workspace = Workspace(Path(directory), files, sources, options,
                              arguments[separator_index + 1:])
        findings = workspace.run_gpulint()
        if mismatches := find_mismatches(expectations, findings):
            sys.exit("\n".join(mismatches))
        if (unoptimized := workspace.run_gpulint("--no-shortcuts")) != findings:
            sys.exit("--no-shortcuts changes these findings:\n" + "\n".join(
                json.dumps(finding) for finding in findings + unoptimized
                if finding not in findings or finding not in unoptimized))
        workspace.assert_rejected(args.rejected_by, findings)
        workspace.assert_accepted(args.accepted_by)
        if args.fix or args.unsafe_fixes or args.unchanged:
            check_fix(workspace, args)


if __name__ == "__main__":
    main()
