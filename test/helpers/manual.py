"""Runs the examples in the checks' manual entries, as `gpulint --explain all` prints them.

A faulty example must trigger its check, and a correct one no finding. Examples with the same flags
share one run.
"""

import json
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from check import SOURCE_SUFFIXES, format_finding
from manual_examples import Example, parse_manual, split_files


def write_example(example: Example) -> list[str]:
    """Writes the files of `example`. Returns the source paths or, if none, the header paths."""
    paths = []
    for name, text in split_files(example.suffix, example.code).items():
        path = Path(example.kind, example.check, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        paths.append(path)
    return list(map(str, [path for path in paths if path.suffix in SOURCE_SUFFIXES] or paths))


def main() -> None:
    manual = subprocess.check_output(["gpulint", "--explain", "all"], text=True)
    entries = parse_manual(manual)
    failures = [] if entries else ["the manual has no entries"]
    files_by_flags: dict[str, list[str]] = defaultdict(list)
    for check, examples in entries.items():
        if [example.kind for example in examples] != ["Incorrect", "Correct"]:
            failures.append(f"{check}: expected one Incorrect example, then one Correct example")
        for example in examples:
            files_by_flags[example.flags] += write_example(example)

    untriggered = set(entries)
    for flags, files in files_by_flags.items():
        options = ["--targets", "all", "--checks", "*", "--format", "json", "--fail-on", "never"]
        result = subprocess.run(["gpulint", *files, *options, "--", *shlex.split(flags)],
                                stdout=subprocess.PIPE, text=True)
        if result.returncode:
            failures.append(f"gpulint exited with status {result.returncode} for flags '{flags}'")
        for finding in json.loads(result.stdout)["findings"]:
            kind, check = Path(finding["file"]).parts[:2]
            if kind == "Correct":
                failures.append(f"unexpected {format_finding(finding)}")
            elif check == finding["check"]:
                untriggered.discard(check)
    failures += [f"the faulty example of {check} does not trigger it"
                 for check in sorted(untriggered)]
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
