"""Runs gpulint with the given arguments, and prints its exit status, files and findings."""

import json
import subprocess
import sys

result = subprocess.run(["gpulint", "--format", "json", *sys.argv[1:]], stdout=subprocess.PIPE)
report = json.loads(result.stdout)
print(f"exit {result.returncode} for [{','.join(report['targets'])}]")
for file in report["files"]:
    print(file["status"], file["file"], file.get("reason") or "")
for finding in report["findings"]:
    print(finding["severity"], finding["check"], f"{finding['file']}:{finding['line']}")
print("end")
