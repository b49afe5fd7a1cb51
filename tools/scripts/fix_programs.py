"""Generates programs that each need one fix, in a random context. See fix_property.py."""

import random
import re
from dataclasses import dataclass

from manual_examples import RUNTIME_INCLUDE

STANDARD_HEADERS = "algorithm cmath cstdlib cstring functional limits type_traits utility"
DEVICE_TYPES = ("int", "float", "unsigned", "double")
HOST_TYPES = ("int", "unsigned char", "float", "long double", "long long")


@dataclass(frozen=True)
class Fault:
    """The body of `T compute(T a, T b)`. $A and $B are operands, and $HD is the annotation."""

    body: str
    declarations: str = ""
    standard: int = 11


FAULTS = {
    "annotate": Fault("return helper($A) + $B;", "$TEMPLATE $INLINE T helper(T x) { $BRANCH "
                      "return x * 2; }"),
    "annotate-prototype": Fault("return helper($A) + $B;", """$TEMPLATE inline T helper(T x);
#ifdef ALTERNATIVE
$TEMPLATE inline T helper(T x) { return x * 3; }
#else
$TEMPLATE inline T helper(T x) { return x * 2; }
#endif"""),
    "annotate-member": Fault("return Scale().apply($A) + $B;",
                             "struct Scale { $TEMPLATE static T apply(T x) { return x * 2; } };"),
    "annotate-builtin": Fault("return helper($A) + $B;",
                              "$INLINE unsigned helper(unsigned x) "
                              "{ return __builtin_ctz(x | 8); }"),
    "annotate-device-branch": Fault("return helper($A) + $B;", """$INLINE int helper(unsigned x) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return __popc(x);
#else
  return __builtin_popcount(x);
#endif
}"""),
    "annotate-guarded-throw": Fault("return helper($A) + $B;", """$INLINE int helper(int x) {
#ifdef ALTERNATIVE
  if (x < -5) throw x;
#endif
  return x;
}"""),
    "min": Fault("return std::min<T>($A, $B) * 2;"),
    "min-converted": Fault("int wide = a * 3; return std::min<T>(wide, $B);"),
    "max": Fault("T x = $A, y = $B; return 2 * std::max(x, y);"),
    "max-operands": Fault("return std::max(T($A), T($B));"),
    "max-macro": Fault("int x = a; return 2 * std::max(x, $LIMIT);"),
    "max-side-effect": Fault("T row[2] = {a, b}; int i = 0; T r = std::max(row[i++], b); "
                             "return r + i;"),
    "max-directive": Fault("int x = a; return std::max(x, // floor\n#ifdef ALTERNATIVE\n150\n"
                           "#else\n7\n#endif\n);"),
    "max-unqualified": Fault("using std::max; return max(a, b);"),
    "min-max": Fault("return std::min(std::max(a, T(5)), b);"),
    "clamp": Fault("T low = 1; return std::clamp(a, low, T(b + 1));", standard=17),
    "plus": Fault("return std::plus<T>()($A, $B) / 2;"),
    "less": Fault("return std::less<T>()($A, $B) ? 1 : 2;"),
    "swap": Fault("if (b < a) std::swap(a, b); else b = 1; return a * 2 + b;"),
    "swap-elements": Fault("T row[2] = {a, b}; int i = 0; std::swap(row[i++], row[1]); "
                           "return row[0] + i;"),
    "sqrt": Fault("return std::sqrt($A) + $B;"),
    "fmax": Fault("return std::fmax($A, 2.5f) / 3;"),
    "limits": Fault("return a < std::numeric_limits<int>::max() ? $A : $B;"),
    "memcpy": Fault("T copy; std::memcpy(&copy, &a, sizeof copy); return copy + $B;"),
    "malloc": Fault("T *cell = static_cast<T *>(std::malloc(sizeof a)); *cell = $A; b += *cell; "
                    "std::free(cell); return b;"),
    "if-constexpr": Fault("if (sizeof(T) > 8) return hostOnly($A); return $B;",
                          "inline int hostOnly(int x) { return std::rand() * 0 + x; }"),
    "guard": Fault("\n#ifndef __CUDA_ARCH__\nb += std::rand() * 0;\n#endif\nreturn $A + $B;"),
    "narrowing": Fault("float row[2] = {$A, $B}; return row[0] + row[1];"),
    "host-constant": Fault("return first(limit, a) + $B;", "const int limit = 9;\n"
                           "$HD inline int first(const int &x, int) { return x; }"),
    "dynamic-cast": Fault("Derived derived; derived.x = $A; "
                          "return dynamic_cast<Base &>(derived).x + $B;",
                          "struct Base { int x; }; struct Derived : Base {};"),
    "add-host": Fault("return helper($A) + $B;", "$DEVICE inline int helper(int x) { $BRANCH "
                      "return x + 1; }"),
}


@dataclass
class Program:
    name: str
    description: str
    files: dict[str, str]  # By path within the program's directory.
    host_source: str | None  # The file that g++ compiles, if any.


def make_program(name: str, fault_name: str, standard: int, generator: random.Random) -> Program:
    """Returns a program in namespace `name`, whose `printResults` a host build can run."""
    fault = FAULTS[fault_name]
    context = {
        "location": generator.choice(["header", "header", "source", "source built as C++"]),
        "type": generator.choice(["template", "template", "concrete", "typedef under #if"]),
        "operands": generator.choice(["variables", "macros"]),
        "inactive branch": generator.choice(["none", "none", "reads", "writes"]),
        "annotation": generator.choice(["macro", "pasted macro", "macro in a guarded include"]),
        "inline": generator.choice(["inline", "static inline", "static"]),
    }
    prefix = name.upper()
    device_type = generator.choice(DEVICE_TYPES)
    is_template = context["type"] == "template"
    gpu_condition = "#if defined(__CUDACC__) || defined(__HIP__)\n"
    macros = (f"{gpu_condition}#define {prefix}_HD __host__ __device__\n"
              f"#define {prefix}_DEVICE __device__\n"
              f"#else\n#define {prefix}_HD\n#define {prefix}_DEVICE\n#endif\n")
    files = {}
    if context["annotation"] == "pasted macro":
        macros = (f"#define {prefix}_PASTE(x, y) x##y\n#define {prefix}_JOIN(x, y) "
                  f"{prefix}_PASTE(x, y)\n{macros}{gpu_condition}"
                  f"#define {prefix}_BACKEND {prefix}_GPU\n"
                  f"#define {prefix}_GPU_HD __host__ __device__\n"
                  f"#else\n#define {prefix}_BACKEND {prefix}_CPU\n#define {prefix}_CPU_HD\n#endif\n"
                  f"#undef {prefix}_HD\n#define {prefix}_HD {prefix}_JOIN({prefix}_BACKEND, _HD)\n")
    elif context["annotation"] == "macro in a guarded include":
        files["gpu.cuh"] = f"#define {prefix}_GPU __host__ __device__\n"
        macros = f'{gpu_condition}#include "gpu.cuh"\n#endif\n{macros}'
    macros += (f"#ifdef ALTERNATIVE\n#define {prefix}_LIMIT 1 | 256\n#define {prefix}_B b + 1\n"
               f"#else\n#define {prefix}_LIMIT 64\n#define {prefix}_B b\n#endif\n"
               f"#define {prefix}_A a\n")

    alias = "" if is_template else f"typedef {device_type} T;\n"
    if context["type"] == "typedef under #if":
        alias = (f"#ifdef ALTERNATIVE\ntypedef {generator.choice(HOST_TYPES)} T;\n"
                 f"#else\n{alias}#endif\n")
    branch = {"none": "", "reads": "\n#ifdef ALTERNATIVE\n(void)$X;\n#endif\n",
              "writes": "\n#ifdef ALTERNATIVE\n$X += 1;\n#endif\n"}[context["inactive branch"]]
    uses_macros = context["operands"] == "macros"
    values = {"A": f"{prefix}_A" if uses_macros else "a",
              "B": f"{prefix}_B" if uses_macros else "b",
              "LIMIT": f"{prefix}_LIMIT", "HD": f"{prefix}_HD", "DEVICE": f"{prefix}_DEVICE",
              "TEMPLATE": "template <class T>" * is_template, "INLINE": context["inline"],
              "BRANCH": branch.replace("$X", "x")}
    code = re.sub(r"\$([A-Z]+)", lambda match: values[match[1]],
                  f"{alias}{fault.declarations}\n$TEMPLATE $HD inline T compute(T a, T b) {{"
                  f"{branch.replace('$X', 'a')}\n  {fault.body}\n}}\n")
    library = ("".join(f"#include <{header}>\n" for header in STANDARD_HEADERS.split())
               + f"{macros}namespace {name} {{\n{code}}}\n")

    kernel = (f"namespace {name} {{\n__global__ void kernel({device_type} *v) "
              "{ v[0] = compute(v[0], v[1]); }\n}\n")
    calls = "".join(f'  std::printf("{name} %.19Lg\\n", (long double)compute'
                    f"{f'<{type_name}>' * is_template}({arguments}));\n"
                    for type_name in (HOST_TYPES if is_template else HOST_TYPES[:1])
                    for arguments in ("200, 100", "2, 250", "7, 7"))
    host = f"#include <cstdio>\nnamespace {name} {{\nvoid printResults() {{\n{calls}}}\n}}\n"
    host_source = None
    if context["location"] == "header":
        host_source = "host.cpp"
        # GCC identifies a `#pragma once` file by its contents, so each has a distinct guard.
        files |= {"library.h": f"#ifndef {prefix}_H\n#define {prefix}_H\n{library}#endif\n",
                  "kernel.cu": f'{RUNTIME_INCLUDE}#include "library.h"\n{kernel}',
                  "host.cpp": f'#include "library.h"\n{host}'}
    elif context["location"] == "source":
        files["kernel.cu"] = RUNTIME_INCLUDE + library + kernel
    else:
        host_source = "kernel.cu"
        files["kernel.cu"] = (f"{RUNTIME_INCLUDE}{library}{gpu_condition}{kernel}"
                              f"#else\n{host}#endif\n")
    return Program(name, f"{fault_name}, C++{standard}, {context}", files, host_source)


def vary_example(code: str, generator: random.Random) -> str:
    """Returns a faulty example from the manual with an operand behind a macro, or with an inactive
    branch that names each function's last parameter."""
    variation = generator.choice(["none", "macro operand", "inactive branch"])
    if variation == "macro operand" and "//---" not in code:
        literals = list(re.finditer(r'(?<![\w."#<\[])\d+(\.\d+f?)?(?=[,;)])', code))
        if literals:
            literal = generator.choice(literals)
            return (f"#ifdef ALTERNATIVE\n#define OPERAND {literal[0]} + {literal[0]}\n"
                    f"#else\n#define OPERAND {literal[0]}\n#endif\n"
                    f"{code[:literal.start()]}OPERAND{code[literal.end():]}")
    if variation == "inactive branch":
        return re.sub(r"^(\w.*[ *&](\w+)\) \{)$", r"\1\n#ifdef ALTERNATIVE\n  (void)\2;\n#endif",
                      code, flags=re.M)
    return code
