"""Writes a program that prints the <CL/cl.h> value or type of each name in header argv[1]."""

import re
import sys
from pathlib import Path

header_text = Path(sys.argv[1]).read_text()
print("#include <CL/cl.h>\n#include <iostream>\n#include <typeinfo>\nint main() {")
for name in sorted(set(re.findall(r"\bCL_(?!API_|CALLBACK)[A-Z0-9_]+", header_text))):
    print(f'std::cout << "{name} " << (long long)({name}) << "\\n";')
for name in sorted(set(re.findall(r"\bcl[A-Z]\w+(?=\()|\bcl_\w+", header_text))):
    print(f'std::cout << "{name} " << typeid({name}).name() << "\\n";')
print("}")
