"""Usage: compare_instructions.py FILE ARCHITECTURE...

Fails unless gpulint and ptxas reject the same lines of FILE, which has one instruction per line.
"""
import json
import re
import subprocess
import sys
from pathlib import Path

instructions = Path(sys.argv[1]).read_text().splitlines()
statements = [f'asm volatile("{instruction}");' for instruction in instructions]
Path("kernel.cu").write_text("\n".join(["__global__ void kernel() {", *statements, "}"]))
for architecture in sys.argv[2:]:
    header = (f".version 9.0 .target sm_{architecture} .address_size 64 .visible .entry kernel() {{"
              " .reg .b16 h; .reg .b32 r; .reg .b64 d; .reg .f32 f; .reg .pred p;")
    Path("kernel.ptx").write_text("\n".join([header, *instructions, "ret; }"]))
    flag = f"-gencode=arch=compute_{architecture},code=sm_{architecture}"
    log = subprocess.run(["nvcc", flag, "-cubin", "kernel.ptx"], capture_output=True, text=True)
    expected = {int(line) for line in re.findall(r"line (\d+); error", log.stdout + log.stderr)}
    report = subprocess.run(["gpulint", "--checks", "architecture-feature", "--targets", "nvcc",
                             "--format", "json", "kernel.cu", "--", flag], stdout=subprocess.PIPE)
    actual = {finding["line"] for finding in json.loads(report.stdout)["findings"]}
    assert expected, f"ptxas rejects no instruction for sm_{architecture}: {log.stderr}"
    assert actual == expected, (architecture, [instructions[i - 2] for i in actual ^ expected])
