"""Validates one run's reports in every format, each with a real parser.

`formats.py write` creates a project whose file names and text need escaping in each format.
`formats.py read` checks its reports, and `formats.py browse` drives the HTML page.
"""

import json
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote_to_bytes

FILE_NAME = b"::a,b %0A<script>&\"'\x1b[31m\xe9.cu"
ESCAPED_NAME = "::a,b %0A<script>&\"'<U+001B>[31m<E9>.cu"
COMMENT = "/* </div><script>alert(1)</script> é漢 \x1b[2J ]]> %0A {0} */ "
SOURCE = f"""\
int one() {{ return 1; }} {COMMENT}
__device__ int middle() {{ {COMMENT}return one(); }}
__global__ void fill(int *out) {{ *out = middle(); }}
"""
COLUMN = SOURCE.splitlines()[1].index("one()") + 1


def write_project():
    Path(os.fsdecode(FILE_NAME)).write_bytes(SOURCE.encode())
    Path("ref.cu").write_text("__global__ void scale(const int &n, int *out) { *out = n; }\n")
    Path("clean.cu").write_text("__global__ void fill(int *out) { *out = 1; }\n")
    Path("broken.cu").write_text('#include "<b>::gone.h"\n__global__ void k() { gone(); }\n')
    Path("unused.cuh").write_text("__device__ inline int two() { return 2; }\n")


def read_report(path):
    text = Path(path).read_bytes().decode("utf-8")
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", text), f"control character in {path}"
    return text


def check_text():
    lines = read_report("report.txt").splitlines()
    assert lines[0].startswith(f"./{ESCAPED_NAME}:2:"), lines[0]
    assert not any(line.lstrip().startswith("::") for line in lines)
    assert lines[-1].startswith("broken.cu:1:1: error: not fully checked")


def check_json():
    report = json.loads(read_report("report.json"))
    call, reference = report["findings"]
    assert (report["version"], report["complete"]) == (1, False)
    assert call["file"] == FILE_NAME.decode(errors="replace") and "fileBase64" in call
    assert call["toolchains"] == ["nvcc", "hipcc", "clang"]
    assert call["fix"]["safe"] and call["fix"]["edits"][0]["file"] == call["file"]
    assert (reference["check"], reference["file"]) == ("kernel-ref-param", "ref.cu")
    statuses = {file["file"]: file["status"] for file in report["files"]}
    assert statuses["broken.cu"] == "incomplete" and statuses["unused.cuh"] == "skipped"


def check_sarif():
    log = json.loads(read_report("report.sarif"))
    (run,) = log["runs"]
    assert log["$schema"] and log["version"] == "2.1.0"
    assert run["tool"]["driver"]["name"] and run["columnKind"] == "unicodeCodePoints"
    assert run["invocations"][0]["executionSuccessful"] is False
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for rule in rules.values():
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]
    for result in run["results"]:
        assert result["ruleId"] in rules and result["level"] in ("warning", "error")
        assert result["message"]["text"] and result["partialFingerprints"]["gpulint/v1"]
        location = result["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"[\w%.~-]+", location["artifactLocation"]["uri"])
        assert set(location["region"]) == {"startLine", "startColumn", "endLine", "endColumn"}
        for related in result.get("relatedLocations", []):
            assert f"]({related['id']})" in result["message"]["text"]
    incomplete, call, _ = run["results"]
    assert incomplete["ruleId"] == "incomplete"
    location = call["locations"][0]["physicalLocation"]
    assert unquote_to_bytes(location["artifactLocation"]["uri"]) == FILE_NAME
    assert location["region"]["startColumn"] == COLUMN
    steps = call["codeFlows"][0]["threadFlows"][0]["locations"]
    lines = [step["location"]["physicalLocation"]["region"]["startLine"] for step in steps]
    assert (lines[0], lines[-1]) == (3, 2)
    (replacement,) = call["fixes"][0]["artifactChanges"][0]["replacements"]
    assert "__device__" in replacement["insertedContent"]["text"]


def check_github():
    commands = []
    for line in read_report("report.github").splitlines():
        _, prefix, message = line.split("::", 2)
        level, _, properties = prefix.partition(" ")
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        commands.append({"level": level,
                         **{key: unquote_to_bytes(value).decode() for key, value in pairs}})
        assert not re.search("%(?!25|0A)", message)
    assert [c["file"] for c in commands] == ["broken.cu", ESCAPED_NAME, "ref.cu"]
    assert (commands[1]["level"], commands[1]["col"]) == ("error", str(COLUMN))


def check_gitlab():
    entries = json.loads(read_report("report.gitlab"))
    assert [e["location"]["path"] for e in entries] == ["broken.cu", ESCAPED_NAME, "ref.cu"]
    assert len({e["fingerprint"] for e in entries}) == 3
    for entry in entries:
        assert entry["description"].startswith(entry["check_name"])
        assert entry["severity"] == "critical" and entry["location"]["lines"]["begin"] > 0


def check_junit():
    import junitparser  # type: ignore[import]

    (suite,) = junitparser.JUnitXml.fromfile("report.xml")
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (5, 2, 1, 1)
    assert {case.classname: [type(r).__name__ for r in case.result] for case in suite} == {
        ESCAPED_NAME: ["Failure"],
        "ref.cu": ["Failure"],
        "broken.cu": ["Error"],
        "clean.cu": [],
        "unused.cuh": ["Skipped"],
    }


class PageParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        for name, value in attributes:
            assert name != "src" and (name != "href" or value.startswith("#"))

    def handle_data(self, data):
        self.text += data


def check_html():
    page = PageParser(read_report("report.html"))
    assert (page.tags.count("script"), page.tags.count("article")) == (1, 2)
    for expected in [ESCAPED_NAME, "</div><script>alert(1)</script> é漢 <U+001B>[2J", "<b>::gone.h"]:
        assert expected in page.text, expected
    assert re.search(r"^\+ .*__device__ int one\(\)", page.text, re.MULTILINE)


def check_reports():
    for check_format in (check_text, check_json, check_sarif, check_github, check_gitlab,
                         check_junit, check_html):
        check_format()


def check_page_filters():
    """Loads report.html in an iframe, under its own security policy, and operates its filters."""
    Path("user.html").write_text("""<iframe src="report.html"></iframe><pre></pre><script>
      onload = () => {
        const page = frames[0].document, form = page.forms[0], snapshots = [];
        const recordVisibleChecks = () => snapshots.push([...page.querySelectorAll('article')]
          .filter(card => card.offsetHeight).map(card => card.dataset.check).join());
        recordVisibleChecks();
        page.querySelector('#chart [data-check=host-call][data-toolchain=hipcc]').click();
        recordVisibleChecks();
        for (const [name, value] of [['text', 'REF.cu'], ['severity', 'warning']]) {
          form.reset();
          form.elements[name].value = value;
          form.dispatchEvent(new Event('input'));
          recordVisibleChecks();
        }
        document.querySelector('pre').textContent = snapshots.join('|') + '|' + form.shown.value;
      };</script>""")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --user-data-dir=profile
        --allow-file-access-from-files""".split()
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    dom = subprocess.check_output(["chromium", *flags, Path("user.html").resolve().as_uri()])
    assert b"<pre>host-call,kernel-ref-param|host-call|kernel-ref-param||0 of 2</pre>" in dom, dom


{"write": write_project, "read": check_reports, "browse": check_page_filters}[sys.argv[1]]()
