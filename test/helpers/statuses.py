"""Prints each file's status, then each finding, of the JSON report on standard input."""

import json
import sys

from check import format_finding

report = json.load(sys.stdin)
for file in report["files"]:
    print(file["status"], file["file"], file.get("reason", ""))
for finding in report["findings"]:
    print(format_finding(finding))
