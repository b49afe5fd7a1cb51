"""Parses the examples in the checks' manual entries, as `gpulint --explain all` prints them."""

import re
from dataclasses import dataclass

ENTRY_PATTERN = re.compile(r"^## (\S+)$(.*?)(?=^## |\Z)", re.M | re.S)
EXAMPLE_PATTERN = re.compile(
    r"^(Incorrect|Correct) \(`(\S+)`(?:, with `(.*?)`)?\):\n\n```\w*\n(.*?)^```$", re.M | re.S)
RUNTIME_INCLUDE = "#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif\n"


@dataclass(frozen=True)
class Example:
    check: str
    kind: str  # "Incorrect" or "Correct".
    suffix: str  # The first file's extension, such as ".cu".
    flags: str  # Compiler flags, in shell syntax.
    code: str


def parse_manual(manual: str) -> dict[str, list[Example]]:
    """Returns the examples of each entry in `manual`, by check name."""
    return {check: [Example(check, *groups) for groups in EXAMPLE_PATTERN.findall(entry)]
            for check, entry in ENTRY_PATTERN.findall(manual)}


def split_files(suffix: str, code: str) -> dict[str, str]:
    """Splits `code` at its "//--- NAME" lines and returns the non-empty files' contents by name.

    The first file is named "example" + `suffix`. Each .cu file is prefixed with RUNTIME_INCLUDE.
    """
    parts = ["example" + suffix, *re.split(r"^//--- (.+)\n", code, flags=re.M)]
    return {name: RUNTIME_INCLUDE * name.endswith(".cu") + text
            for name, text in zip(parts[::2], parts[1::2]) if text.strip()}
