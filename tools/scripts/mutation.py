#!/usr/bin/env python3
"""Removes annotations from copies of Debian's Eigen and rocPRIM, and tests that --fix repairs them.

A trial removes 1 to 20 annotations from declarations and definitions that a kernel reaches
according to hipcc's debug information. It counts as repaired if one gpulint --fix exits 0, hipcc
accepts the host and device passes, and only the library's own macros were inserted.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import compilers

EIGEN_KERNELS = """\
#include <hip/hip_runtime.h>
#include <Eigen/Core>

__global__ void transform(const Eigen::Matrix3f *matrices, Eigen::Vector3f *points, float *out) {
  const Eigen::Matrix3f &matrix = matrices[threadIdx.x];
  Eigen::Vector3f point = matrix.transpose() * points[threadIdx.x] + Eigen::Vector3f::Ones();
  point = (point - matrix.col(1)).normalized();
  Eigen::Map<Eigen::Array4f> row(out + 4 * threadIdx.x);
  row = row.abs().sqrt() * point.dot(matrix.diagonal()) + matrix.block<2, 2>(1, 1).maxCoeff();
  points[threadIdx.x] = point.cwiseMin(matrix.rowwise().sum());
}

float onTheHost(const Eigen::Matrix3f &matrix) { return (matrix.transpose() * matrix).norm(); }
"""

ROCPRIM_KERNELS = """\
#include <hip/hip_runtime.h>
#include <iostream>
#include <rocprim/functional.hpp>
#include <rocprim/block/block_radix_sort.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/iterator/counting_iterator.hpp>

__global__ void sortAndScan(int *data) {
  int items[2];
  rocprim::block_load_direct_blocked(threadIdx.x, data, items);
  rocprim::block_radix_sort<int, 128, 2>().sort(items);
  rocprim::block_scan<int, 128>().inclusive_scan(items, items, rocprim::maximum<int>());
  data[threadIdx.x] = items[0] + items[1];
}

hipError_t sum(void *scratch, size_t bytes, int *out, size_t count) {
  return rocprim::reduce(scratch, bytes, rocprim::make_counting_iterator(0), out, count);
}
"""

FLAGS = ["-std=c++17", "-Iinclude"]
HIPCC = ["hipcc", f"--offload-arch={compilers.HIP_ARCH}", "-w", *FLAGS, "kernels.hip"]
FOREIGN_ANNOTATIONS = re.compile(r"__device__|\bGPU_HOST_DEVICE")

Span = tuple[str, int, int]  # An annotation's header, begin offset and end offset.


@dataclass(frozen=True)
class Library:
    name: str
    headers: Path
    annotation_pattern: str  # Matches its annotation macros.
    kernels: str


LIBRARIES = [
    Library("eigen", Path("/usr/include/eigen3/Eigen"), r"\bEIGEN_DEVICE_FUNC\b", EIGEN_KERNELS),
    Library("rocprim", Path("/usr/include/rocprim"), r"\bROCPRIM_(?:HOST_)?DEVICE\b",
            ROCPRIM_KERNELS),
]


class LibraryCopy:
    """A copy of a library and its kernels, which trials modify."""

    def __init__(self, library: Library, work_directory: Path) -> None:
        self.library = library
        self.directory = work_directory / library.name
        self.include_directory = self.directory / "include" / library.headers.name
        spans_file = self.directory / "sites.json"
        if not spans_file.exists():
            shutil.copytree(library.headers, self.include_directory, dirs_exist_ok=True)
            (self.directory / "kernels.hip").write_text(library.kernels)
            spans_file.write_text(json.dumps(self.find_reachable_spans()))
        self.spans: list[Span] = [(name, begin, end)
                                  for name, begin, end in json.loads(spans_file.read_text())]

    def run_command(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.directory, capture_output=True, text=True)

    def read_original(self, header: str) -> str:
        return (self.library.headers / header).read_bytes().decode("latin-1")

    def find_annotations(self, header: str) -> list[Span]:
        """Returns the annotations in `header`, except in directives that test or define them."""
        text = self.read_original(header)
        return [(header, *match.span())
                for match in re.finditer(self.library.annotation_pattern, text)
                if not re.fullmatch(r"\s*#\s*(define\s+|(if|undef).*)",
                                    text[text.rfind("\n", 0, match.start()) + 1:match.start()])]

    def find_reachable_spans(self) -> list[Span]:
        result = self.run_command([*HIPCC, "--cuda-device-only", "-O0", "-g", "-S", "-emit-llvm",
                                   "-o-"])
        if result.returncode:
            sys.exit(f"{result.stderr}hipcc rejects the unmodified {self.library.name}")
        nodes = dict(re.findall(r"^(!\d+) = (.*)$", result.stdout, re.M))
        defined = [node for node in nodes.values() if node.startswith("distinct !DISubprogram")]
        declared = [nodes[node_id] for node_id in re.findall(r"declaration: (!\d+)", str(defined))]
        spans = set()
        for file, line in set(re.findall(r"file: (!\d+), line: (\d+)", str(defined + declared))):
            path = (self.directory / re.findall(r'filename: "(.*?)"', nodes[file])[0]).resolve()
            if not path.is_relative_to(self.include_directory):
                continue
            header = str(path.relative_to(self.include_directory))
            text = self.read_original(header)
            line_offset = sum(len(source_line) + 1
                              for source_line in text.split("\n")[:int(line) - 1])
            begin = max(text.rfind(delimiter, 0, line_offset) for delimiter in ";{}")
            end = text.find("\n", line_offset)
            spans |= {span for span in self.find_annotations(header) if begin < span[1] < end}
        return sorted(spans)

    def read_headers(self) -> dict[str, str]:
        return {str(path.relative_to(self.include_directory)): path.read_bytes().decode("latin-1")
                for path in self.include_directory.rglob("*") if path.is_file()}

    def remove_annotations(self, spans: list[Span]) -> None:
        for header, current_text in self.read_headers().items():
            text = self.read_original(header)
            for _, begin, end in sorted((span for span in spans if span[0] == header),
                                        reverse=True):
                text = text[:begin] + text[end:]
            if text != current_text:
                (self.include_directory / header).write_bytes(text.encode("latin-1"))

    def get_hipcc_errors(self) -> list[str]:
        result = self.run_command([*HIPCC, "-fsyntax-only"])
        return re.findall(r".*error.*", result.stderr) or ["failed"] if result.returncode else []

    def run_trial(self, spans: list[Span], gpulint: list[str]) -> tuple[str, str]:
        """Removes `spans` and runs --fix. Returns the verdict and, on failure, the diagnostics."""
        self.remove_annotations(spans)
        before = self.read_headers()
        result = self.run_command([*gpulint, "kernels.hip", "--fix", "--", *FLAGS])
        after = self.read_headers()
        errors = self.get_hipcc_errors()
        diagnostics = "\n".join([*errors[:3],
                                 *re.findall(r".*(?:error|advice):.*", result.stdout)[:6],
                                 result.stderr])
        if errors and after != before:
            self.remove_annotations(spans)
            return "not repaired" if self.get_hipcc_errors() else "regressed", diagnostics
        if errors or result.returncode:
            return "not repaired", diagnostics
        if foreign_headers := [name for name, text in after.items() if text != before[name]
                               and FOREIGN_ANNOTATIONS.findall(text)
                               != FOREIGN_ANNOTATIONS.findall(before[name])]:
            return "not repaired", f"non-library annotations were inserted in {foreign_headers}"
        return "repaired" if after != before else "unaffected", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulint", type=lambda path: Path(path).resolve(),
                        default="build/bin/gpulint")
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--first", type=int, default=0,
                        help="the first trial's seed; even seeds use Eigen, odd ones rocPRIM")
    parser.add_argument("--whole-header", action="store_true",
                        help="remove every annotation from one header that a kernel reaches")
    parser.add_argument("--no-shortcuts", action="store_true", help="passed to gpulint")
    parser.add_argument("--work", type=Path, help="keep the library copies in this directory")
    args = parser.parse_args()

    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="gpulint-mutation-") as temporary:
        work_directory = (args.work or Path(temporary)).resolve()
        copies = [LibraryCopy(library, work_directory) for library in LIBRARIES]
        gpulint = [str(args.gpulint), "--cache-dir", str(work_directory / "cache"),
                   *["--no-shortcuts"] * args.no_shortcuts]
        for seed in range(args.first, args.first + args.trials):
            copy, generator = copies[seed % len(copies)], random.Random(seed)
            if args.whole_header:
                headers = sorted({span[0] for span in copy.spans})
                spans = copy.find_annotations(headers[seed // len(copies) % len(headers)])
            else:
                spans = generator.sample(copy.spans, generator.randint(1, 20))
            verdict, diagnostics = copy.run_trial(spans, gpulint)
            verdicts[verdict] += 1
            header_suffix = f" from {spans[0][0]}" * args.whole_header
            print(f"{seed} {copy.library.name}, {len(spans)} removed{header_suffix}: "
                  f"{verdict}\n{diagnostics}".strip(), flush=True)
    broken_count = args.trials - verdicts["unaffected"]
    print(f"{verdicts['repaired']} of {broken_count} repaired, {verdicts['regressed']} regressed; "
          f"{verdicts['unaffected']} more needed no repair")
    return int(verdicts["repaired"] < broken_count or broken_count == 0)


if __name__ == "__main__":
    sys.exit(main())
