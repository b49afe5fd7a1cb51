"""Generates small GPU programs from a seed: a caller, a callee, a usage and a command.

A program is the text of one namespace, so that many can share a file.
"""

import random
import re
from dataclasses import dataclass

from compilers import LanguageOptions
from library_calls import LIBRARY_CALLS, LIBRARY_HEADERS

PROLOGUE = "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\n#include <library.h>\n"
# A third-party library, which -isystem finds. It launches its kernel for any argument type.
LIBRARY_HEADER = """\
template <class F> __global__ void library_kernel(F f, int *v) { f(v); }
template <class F> void library_launch(F f, int *v) { library_kernel<<<1, 1>>>(f, v); }
template <class F> void library_for_each(F f, int *v) { library_launch(f, v); }
"""
# Stored after each usage. nvcc may treat a dropped call as unreachable, and drop this store too.
MARKER = 1234567


@dataclass(frozen=True)
class Configuration:
    """A compile command."""

    language: LanguageOptions
    toolchains: tuple[str, ...] = ("nvcc", "hipcc", "clang")
    is_system_header: bool = False  # The programs are in a project header that -isystem finds.


CUDA_ONLY = ("nvcc", "clang")
ASSERTIONS = ("-D_GLIBCXX_ASSERTIONS",)
CONFIGURATIONS = [
    Configuration(LanguageOptions(20, True)),
    Configuration(LanguageOptions(17, cuda_architectures=("sm_75", "sm_90"))),
    Configuration(LanguageOptions(11)),
    Configuration(LanguageOptions(11, True), is_system_header=True),
    Configuration(LanguageOptions(14, nvcc_flags=("--no-host-device-move-forward",))),
    Configuration(LanguageOptions(14, True, ("sm_75", "sm_80", "sm_90a"))),
    Configuration(LanguageOptions(17, True, common_flags=ASSERTIONS)),
    Configuration(LanguageOptions(17, True, nvcc_flags=("-Werror=cross-execution-space-call",))),
    Configuration(LanguageOptions(20), is_system_header=True),
    Configuration(LanguageOptions(20, True, ("sm_90",), host_compiler="g++-11"), CUDA_ONLY),
    Configuration(LanguageOptions(20, host_compiler="g++"), ("clang",)),
]

LAUNCH = "void run(int *v) { kernel<<<1, 1>>>(v); }"
KERNEL = "__global__ void kernel(int *v) { caller(v); }\n" + LAUNCH
HOST_CALLER = "void run(int *v) { caller(v); }"
FUNCTOR_KERNEL = "template <class F> __global__ void kernel(F f) { f(); }\n"
HOST_DEVICE = "__host__ __device__"

# BODY is a placeholder for statements on `v`, which points to ints.
CALLERS = {
    "kernel": "__global__ void kernel(int *v) {\nBODY\n}\n" + LAUNCH,
    "kernel-template": "template <class T> __global__ void kernel(T *v) {\nBODY\n}\n" + LAUNCH,
    "device": "__device__ void caller(int *v) {\nBODY\n}\n" + KERNEL,
    "device-unused": "__device__ void caller(int *v) {\nBODY\n}",
    "device-inline-unused": "inline __device__ void caller(int *v) {\nBODY\n}",
    "device-template": "template <class T> __device__ void caller(T *v) {\nBODY\n}\n" + KERNEL,
    "device-member": "struct Owner { __device__ void caller(int *v) {\nBODY\n} };\n"
                     "__global__ void kernel(int *v) { Owner().caller(v); }\n" + LAUNCH,
    "both": f"{HOST_DEVICE} void caller(int *v) {{\nBODY\n}}\n" + KERNEL,
    "both-inline": f"inline {HOST_DEVICE} void caller(int *v) {{\nBODY\n}}\n" + KERNEL,
    "both-template": f"template <class T> {HOST_DEVICE} void caller(T *v) {{\nBODY\n}}\n" + KERNEL,
    "both-from-host": f"{HOST_DEVICE} void caller(int *v) {{\nBODY\n}}\n" + HOST_CALLER,
    "both-inline-from-host": f"inline {HOST_DEVICE} void caller(int *v) {{\nBODY\n}}\n"
                             + HOST_CALLER,
    "both-template-from-host": f"template <class T> {HOST_DEVICE} void caller(T *v) {{\nBODY\n}}\n"
                               + HOST_CALLER,
    "lambda-in-kernel": "__global__ void kernel(int *v) { [=] {\nBODY\n}(); }\n" + LAUNCH,
    "device-lambda": FUNCTOR_KERNEL
                     + "void run(int *v) { kernel<<<1, 1>>>([=] __device__ {\nBODY\n}); }",
    "both-lambda": FUNCTOR_KERNEL
                   + f"void run(int *v) {{ kernel<<<1, 1>>>([=] {HOST_DEVICE} {{\nBODY\n}}); }}",
    "library-kernel": f"struct Functor {{ {HOST_DEVICE} void operator()(int *v) {{\nBODY\n}} }};\n"
                      "void run(int *v) { library_for_each(Functor(), v); }",
    "constexpr-template": "template <class T> constexpr int caller(T *v) {\nBODY\nreturn 0; }\n"
                          + KERNEL,
    "virtual": f"struct Base {{ {HOST_DEVICE} virtual void caller(int *) {{}} }};\n"
               f"struct Owner : Base {{ {HOST_DEVICE} void caller(int *v) override "
               "{\nBODY\n} };\n"
               "__global__ void kernel(int *v) { Owner owner; Base &base = owner; "
               "base.caller(v); }\n" + LAUNCH,
    "host": "void run(int *v) {\nBODY\n}",
}

EXECUTION_SPACES = {"host": "", "host-inline": "inline", "device": "__device__",
                    "both": HOST_DEVICE, "constexpr": "constexpr"}

FUNCTION = "SPACE int callee(int x) { return x + 1; }"
DESTRUCTOR = "struct Thing { int *p; SPACE ~Thing() { *p = 1; } };"


@dataclass(frozen=True)
class Usage:
    """Declarations, in which SPACE qualifies the callee, and the statements that use them."""

    declarations: str
    statements: str
    min_standard: int = 11
    min_constexpr_standard: int = 11


def make_guarded_usage(condition: str) -> Usage:
    return Usage(FUNCTION, f"#if {condition}\nv[0] = callee(v[1]);\n#endif")


USAGES = {
    "call": Usage(FUNCTION, "v[0] = callee(v[1]);"),
    "call-with-constant": Usage(FUNCTION, "v[0] = callee(2);"),
    "template": Usage("template <class U> SPACE U callee(U x) { return x + 1; }",
                      "v[0] = callee(v[1]);"),
    "through-both": Usage(f"{FUNCTION}\n"
                          f"inline {HOST_DEVICE} int middle(int x) {{ return callee(x); }}",
                          "v[0] = middle(v[1]);"),
    "through-functor": Usage("struct Thing { SPACE int operator()(int x) const { return x; } };\n"
                             f"template <class F> {HOST_DEVICE} int apply(F f, int x) "
                             "{ return f(x); }",
                             "v[0] = apply(Thing(), v[1]);"),
    "member": Usage("struct Thing { int n; SPACE int get() const { return n; } };",
                    "Thing t{v[1]}; v[0] = t.get();"),
    "static-member": Usage("struct Thing { static SPACE int get(int x) { return x; } };",
                           "v[0] = Thing::get(v[1]);"),
    "operator": Usage("struct Thing { int n; };\n"
                      "SPACE int operator+(Thing a, Thing b) { return a.n + b.n; }",
                      "v[0] = Thing{v[1]} + Thing{v[2]};"),
    "conversion": Usage("struct Thing { int n; SPACE operator int() const { return n; } };",
                        "v[0] = Thing{v[1]};"),
    "constructor": Usage("struct Thing { int n; SPACE Thing(int x) : n(x) {} };",
                         "Thing t(v[1]); v[0] = t.n;"),
    "copy": Usage("struct Thing { int n; Thing() = default;\n"
                  "SPACE Thing(const Thing &o) : n(o.n + 1) {} };",
                  "Thing a; a.n = v[1]; Thing b = a; v[0] = b.n;"),
    "member-constructor": Usage("struct Part { int n; SPACE Part() : n(3) {} };\n"
                                "struct Thing { Part part; };", "Thing t; v[0] = t.part.n;"),
    "destructor": Usage(DESTRUCTOR, "Thing t{v};", min_constexpr_standard=20),
    "member-destructor": Usage(DESTRUCTOR + "\nstruct Whole { Thing thing; };", "Whole w{{v}};",
                               min_constexpr_standard=20),
    "default-argument": Usage(f"{FUNCTION}\ninline {HOST_DEVICE} int take(int x = callee(1)) "
                              "{ return x; }", "v[0] = take();"),
    "member-initialiser": Usage(FUNCTION + "\nstruct Thing { int n = callee(1); };",
                                "Thing t; v[0] = t.n;"),
    "range-for": Usage("struct Thing { int *p; SPACE int *begin() const { return p; }\n"
                       "SPACE int *end() const { return p + 2; } };",
                       "for (int x : Thing{v}) v[3] += x;"),
    "address": Usage(FUNCTION, "int (*f)(int) = callee; v[0] = f(v[1]);"),
    "constant-pointer": Usage(FUNCTION + "\nconstexpr int (*pointer)(int) = callee;",
                              "v[0] = pointer(v[1]);"),
    "macro": Usage(FUNCTION + "\n#define CALL(x) callee(x)", "v[0] = CALL(v[1]);"),
    "sizeof": Usage(FUNCTION, "v[0] = sizeof(callee(v[1]));"),
    "decltype": Usage(FUNCTION, "decltype(callee(v[1])) x = 1; v[0] = x;"),
    "if-false": Usage(FUNCTION, "if (false) v[0] = callee(v[1]);"),
    "if-constexpr": Usage(FUNCTION, "if constexpr (sizeof(*v) == 1) v[0] = callee(v[1]);", 17),
    "device-pass-only": make_guarded_usage(
        "defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)"),
    "host-pass-only": make_guarded_usage(
        "!defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)"),
    "not-cuda-arch": make_guarded_usage("!defined(__CUDA_ARCH__)"),
    "new-architecture": make_guarded_usage("defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900"),
    "old-architecture": make_guarded_usage("defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800"),
    "specific-architecture": make_guarded_usage("defined(__CUDA_ARCH_FEAT_SM90_ALL)"),
    "not-clang": make_guarded_usage("!defined(__clang__) && __GNUC__ >= 11"),
    "architecture-value": Usage(
        FUNCTION + "\n#ifdef __CUDA_ARCH__\nconstexpr int architecture = __CUDA_ARCH__;\n#else\n"
        "constexpr int architecture = 0;\n#endif\n"
        f"template <int A> {HOST_DEVICE} int select(int x) "
        "{ if constexpr (A >= 900) return callee(x); else return x; }",
        "v[0] = select<architecture>(v[1]);", 17),
}

NUMERIC_TYPES = ("int", "float", "double")


@dataclass(frozen=True)
class Program:
    index: int
    label: str
    configuration: Configuration
    body: str
    corrected_body: str  # The same caller, with a usage that every compiler supports.
    calls_library: bool

    @property
    def launches_kernel(self) -> bool:
        return "<<<" in self.body or "library_for_each" in self.body

    @property
    def text(self) -> str:
        return f"namespace program{self.index}_ {{ // {self.label}\n{self.body}\n}}\n"


def get_prologue(standard: int) -> str:
    return PROLOGUE + "".join(f"#include <{header}>\n"
                              for min_standard, headers in LIBRARY_HEADERS.items()
                              if min_standard <= standard for header in headers.split())


def choose_user_callee(generator: random.Random, standard: int) -> tuple[str, Usage, Usage]:
    """Returns a label, the usage and the corrected usage."""
    while True:
        name, usage = generator.choice(list(USAGES.items()))
        execution_space = generator.choice(list(EXECUTION_SPACES))
        if standard >= max(usage.min_standard,
                           usage.min_constexpr_standard * (execution_space == "constexpr")):
            generated, corrected = (
                Usage(usage.declarations.replace("SPACE ", f"{specifiers} ".lstrip()),
                      usage.statements)
                for specifiers in (EXECUTION_SPACES[execution_space], HOST_DEVICE))
            return f"{name} of {execution_space}", generated, corrected


def choose_library_callee(generator: random.Random, standard: int,
                          index: int) -> tuple[str, Usage, Usage]:
    """Returns a label, the usage and the corrected usage."""
    call = generator.choice([call.strip() for min_standard, calls in LIBRARY_CALLS.items()
                             if min_standard <= standard
                             for call in calls.split(";")])
    main_type, other_type = generator.choice(NUMERIC_TYPES), generator.choice(NUMERIC_TYPES)
    generated, corrected = (
        Usage(f"using N = {main_type};",
              f"N a = v[1], b = v[2], c = v[3]; {other_type} x = v[4];\nv[0] = {expression};")
        for expression in (call.replace("SIZE", str(index + 2)), "a"))
    return f"{call} on {main_type} and {other_type}", generated, corrected


def generate_program(seed: int, index: int, configurations: list[Configuration]) -> Program:
    """Returns a program that depends only on `seed`, `index` and `configurations`."""
    generator = random.Random(f"{seed}/{index}")
    configuration = generator.choice(configurations)
    standard = configuration.language.standard
    calls_library = generator.random() < 0.55
    label, *usages = (choose_library_callee(generator, standard, index) if calls_library
                      else choose_user_callee(generator, standard))
    # A constexpr function cannot have a variable of a non-literal type.
    allows_constexpr = (standard >= 14 and configuration.language.relaxed_constexpr
                        and not re.search(r"^\w+ \w+[;({]", usages[0].statements))
    caller = generator.choice([name for name in CALLERS
                               if allows_constexpr or name != "constexpr-template"])
    body, corrected_body = (
        f"{usage.declarations}\n"
        + CALLERS[caller].replace("BODY", f"{usage.statements}\nv[31] = {MARKER};")
        for usage in usages)
    return Program(index, f"{caller}: {label}", configuration, body, corrected_body,
                   calls_library)
