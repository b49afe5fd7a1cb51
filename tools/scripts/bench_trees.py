"""Generates the benchmark's source trees. Each has a compile database for hipcc."""

import json
from pathlib import Path

RUNTIME_INCLUDE = "#include <hip/hip_runtime.h>\n"

EIGEN_TEMPLATE = RUNTIME_INCLUDE + """\
#include <Eigen/Dense>

using Matrix = Eigen::Matrix<{type}, {size}, {size}>;
using Vector = Eigen::Matrix<{type}, {size}, 1>;

__global__ void transform(const Matrix *matrices, Vector *points, int count) {{
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    points[index] = (matrices[index].transpose() * points[index]).cwiseAbs() / points[index].norm();
}}

Vector solve(const Matrix *matrices, Vector *points, const Matrix &system, const Vector &target) {{
  transform<<<64, 256>>>(matrices, points, 64 * 256);
  return system.partialPivLu().solve(target);
}}
"""

ROCPRIM_TEMPLATE = RUNTIME_INCLUDE + """\
#include <rocprim/rocprim.hpp>

struct Combine {{
  __host__ __device__ {type} operator()({type} a, {type} b) const {{ return a + b * {size}; }}
}};

hipError_t scanAndSort(void *scratch, size_t bytes, {type} *in, {type} *out, size_t count) {{
  const hipError_t status = rocprim::inclusive_scan(scratch, bytes, in, out, count, Combine());
  return status != hipSuccess ? status : rocprim::radix_sort_keys(scratch, bytes, out, in, count);
}}
"""


def write_tree(directory: Path, sources: dict[str, str]) -> Path:
    directory.mkdir()
    for name, text in sources.items():
        (directory / name).write_text(text)
    command = "hipcc --offload-arch=gfx90a -std=c++17 -isystem /usr/include/eigen3 -c"
    (directory / "compile_commands.json").write_text(json.dumps(
        [{"directory": str(directory), "file": name, "command": f"{command} {name}"}
         for name in sources]))
    return directory


def write_library_tree(directory: Path) -> Path:
    """Writes sources that use Eigen in kernels and host code, or call rocPRIM's algorithms."""
    return write_tree(directory, {
        f"{name}_{type_name}{size}.hip": text.format(type=type_name, size=size)
        for name, text in [("eigen", EIGEN_TEMPLATE), ("rocprim", ROCPRIM_TEMPLATE)]
        for type_name in ("float", "double") for size in (2, 3, 4)})


def write_scaled_tree(directory: Path, file_count: int = 1, call_depth: int = 5,
                      finding_count: int = 1) -> Path:
    """Writes `file_count` files. In each, a kernel reaches a function with `finding_count` host
    calls through a chain of `call_depth` calls."""
    lines = [RUNTIME_INCLUDE, "int onHost(int);", "__device__ int step0(int x) {"]
    lines += [f"  x += onHost({index});" for index in range(finding_count)]
    lines += ["  return x;", "}"]
    lines += [f"__device__ int step{index + 1}(int x) {{ return step{index}(x) + 1; }}"
              for index in range(call_depth)]
    lines += [f"__global__ void kernel(int *out) {{ *out = step{call_depth}(*out); }}\n"]
    return write_tree(directory,
                      {f"file{index}.hip": "\n".join(lines) for index in range(file_count)})
