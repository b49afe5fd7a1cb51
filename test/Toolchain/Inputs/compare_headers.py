"""Compiles the same probes with the built-in headers and with a real SDK; prints what differs.

Every function and field that the built-in headers declare is probed, which detects a wrong type or
execution space. Expressions over mixed types detect missing or extra overloads.
"""

import itertools
import re
import sys
from pathlib import Path

import compilers

ROOT = Path(__file__).resolve().parents[3]
HEADERS = ROOT / "lib/Toolchain/headers"
INCLUDES = {
    "clang": """cuda_runtime.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp4.h cuComplex.h
                cuda_pipeline_primitives.h cuda_profiler_api.h""",
    "hipcc": "hip/hip_runtime.h hip/hip_fp16.h hip/hip_complex.h hip/hip_bfloat16.h",
}
BUILTIN_FLAGS = {
    "clang": f"-x cuda -nocudainc -nocudalib --offload-arch={compilers.CUDA_ARCH}",
    "hipcc": f"-x hip -nogpuinc -nogpulib --offload-arch={compilers.HIP_ARCH} "
             "-D__GPULINT_NATIVE_NAMES_ONLY",
}
NUMERIC_TYPES = ["short", "int", "unsigned", "long", "unsigned long", "long long", "float",
                 "double", "__half"]
VECTOR_TYPES = [f"{sign}{name}{size}" for sign in ("", "u") for size in range(1, 5)
                for name in ("char", "short", "int", "long", "longlong")]
VECTOR_TYPES += [f"{name}{size}" for name in ("float", "double") for size in range(1, 5)]


def parse_declarations(ast_dump):
    """Yields (kind, name, type, enclosing struct) for each non-template global function and each
    field that the built-in headers declare."""
    file = ""
    parents: list[tuple[str, str]] = []
    for line in ast_dump.splitlines():
        node = re.match(r"([|` -]*)(\w+)", line)
        if not node:
            continue
        file = (re.findall(r"(/[^:<>]+):\d+:\d+", line) or [file])[-1]
        record = re.search(r"struct (\w+) definition", line)
        parents[len(node[1]) // 2:] = [(node[2], record[1] if record else "")]
        scopes = [parent for parent in parents[1:-1] if parent[0] != "LinkageSpecDecl"]
        declaration = re.search(r" (operator\S+|\w+) '([^']*)'(?::'([^']*)')?", line)
        if not declaration or not file.startswith(str(HEADERS)) or " implicit " in line:
            continue
        if node[2] == "FunctionDecl" and not scopes:
            yield "function", declaration[1], declaration[3] or declaration[2], None
        elif node[2] == "FieldDecl" and len(scopes) == 1 and scopes[0][1]:
            yield "field", declaration[1], declaration[2], scopes[0][1]


def make_declaration_probes(ast_dump):
    for kind, name, type_name, record in parse_declarations(ast_dump):
        if kind == "field" and not re.search(r"unnamed|ExternalHandle_", type_name):
            yield "", f"show<decltype({record}::{name})>()"
        elif kind == "function" and "(...)" not in type_name and "__gpulint" not in type_name:
            for execution_space in ("__device__", "__host__"):
                yield execution_space, f"(void)static_cast<Same<{type_name}> *>(::{name})"


def make_expression_probes():
    def make_value(type_name):
        return f"get<{type_name}>()"

    for type_name in VECTOR_TYPES + ["dim3", "__half", "__half2"]:
        yield "", f"show<char[sizeof({type_name})][alignof({type_name})]>()"
    for type_name in NUMERIC_TYPES:
        for name in """abs sqrt rsqrt exp exp10 floor round isnan std::abs std::sqrt std::exp2
                       __half __half2float __popc __ffs -""".split():
            yield "__device__", f"showType({name}({make_value(type_name)}))"
        for call in ("__shfl_xor(@, 1)", "__shfl_sync(1, @, 1)", "atomicAdd(&@, @)",
                     "atomicMax(&@, @)", "atomicCAS(&@, @, @)", "__ldg(&@)", "@ = get<__half>()"):
            yield "__device__", f"showType({call.replace('@', make_value(type_name))})"
    for left, right in itertools.product(NUMERIC_TYPES, repeat=2):
        for name in ("min", "pow", "fmax", "copysign"):
            yield "__device__", f"showType({name}({make_value(left)}, {make_value(right)}))"
    for left, right in [*itertools.product(["int", "float", "__half", "__half2"], repeat=2),
                        *itertools.product(["int", "float", "float4", "int3"], repeat=2)]:
        for operator, execution_space in itertools.product(["*", "*=", "<", "==", "="],
                                                           ["__device__", "__host__"]):
            yield execution_space, f"showType({make_value(left)} {operator} {make_value(right)})"
    for left, right in itertools.product(["int", "float", "double"], repeat=2):
        yield "__host__", f"showType(min({make_value(left)}, {make_value(right)}))"
    yield "__device__", "show<char[warpSize]>()"


def parse_outcomes(output, source, first_line, probe_count):
    """Returns "ok", "rejected", "absent" or the diagnosed type for each probe."""
    result = ["ok"] * probe_count
    for diagnostic in re.split(r"\n(?=.*: (?:fatal )?error: )", "\n" + output)[1:]:
        lines = re.findall(re.escape(source.name) + r":(\d+):\d+: ", diagnostic)
        [index, *_] = [int(line) - first_line for line in lines if int(line) >= first_line]
        if result[index] == "ok":
            message = diagnostic.splitlines()[0]
            type_match = re.search(r"of undefined template 'Show<(.*)>'", message)
            is_absent = re.search(r"no member named|undeclared identifier|unknown type name",
                                  message)
            result[index] = type_match[1] if type_match else "absent" if is_absent else "rejected"
    return result


def main(toolchain, source_path):
    [sdk_compiler] = [compiler for compiler in compilers.find_installed()
                      if compiler.toolchain == toolchain]
    common_flags = ["-std=c++17", "--cuda-device-only", "-fsyntax-only", "-w",
                    "-fno-spell-checking", *compilers.CLANG_FLAGS]
    builtin_command = ["clang++-22", *BUILTIN_FLAGS[toolchain].split(), *common_flags, "-isystem",
                       f"{HEADERS}/builtin", "-include", "gpulint/runtime.h"]
    source = Path(source_path)
    prologue = "".join(f"#include <{header}>\n" for header in INCLUDES[toolchain].split())
    source.write_text(prologue)
    ast_dump = compilers.run_command([*builtin_command, "-Xclang", "-ast-dump", source]).stdout
    probes = list(dict.fromkeys([*make_declaration_probes(ast_dump), *make_expression_probes()]))

    prologue += ("template <class T> using Same = T;\n"
                 "template <class T> struct Show;\n"
                 "template <class T> __host__ __device__ Show<T> show();\n"
                 "template <class T> __host__ __device__ Show<T> showType(const T &);\n"
                 "template <class T> __host__ __device__ T &get();\n")
    source.write_text(prologue + "".join(f"{execution_space} void probe{index}() {{ {code}; }}\n"
                                         for index, (execution_space, code) in enumerate(probes)))
    builtin_outcomes, sdk_outcomes = (
        parse_outcomes(compilers.run_command([*command, source]).stdout, source,
                       prologue.count("\n") + 1, len(probes))
        for command in (builtin_command, [
            *sdk_compiler.command, *sdk_compiler.get_flags(compilers.LanguageOptions(17)),
            *common_flags]))

    compared_count = 0
    for (execution_space, code), actual, expected in zip(probes, builtin_outcomes, sdk_outcomes):
        # The host API has the names of both vendors and of several releases.
        if expected == "absent" and re.search(r"(::|decltype\()(make_)?(cuda|hip)[A-Z]", code):
            continue
        compared_count += 1
        if actual != expected:
            print(f"differs: {execution_space} {code}: built-in {actual}, SDK {expected}")
    print(f"compared {compared_count} probes")


if __name__ == "__main__":
    main(*sys.argv[1:])
