"""Prints the totals of JUnit reports on one line. A missing report counts as a failure."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

totals: Counter[str] = Counter()
for report in map(Path, sys.argv[1:]):
    if not report.exists():
        print(f"{report} was not written")
        totals["failed"] += 1
        continue
    for case in ElementTree.parse(report).iter("testcase"):
        tags = {child.tag for child in case}
        has_failed = tags & {"failure", "error"}
        totals["failed" if has_failed else "skipped" if "skipped" in tags else "passed"] += 1

print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
sys.exit(totals["failed"] > 0 or totals["passed"] == 0)
