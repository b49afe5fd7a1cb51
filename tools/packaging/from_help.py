#!/usr/bin/env python3
"""Generates gpulint's man page and shell completions from its --help output.

Usage: from_help.py PROGRAM OUTPUT_DIRECTORY
"""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# An option's names and value placeholder, then its description on the same line or the next.
OPTION_PATTERN = re.compile(r"^  (-\S+|PATH)((?: \S+)*)\s{2,}(.*)$", re.MULTILINE)
LIST_CHECKS_COMMAND = "gpulint --list-checks 2>/dev/null | grep -oE '^[a-z][a-z0-9-]+'"


@dataclass
class Option:
    names: list[str]
    value: str  # The placeholder of its value; empty for a switch.
    description: str

    def get_choices(self) -> list[str]:
        """Returns the values listed in the placeholder ("{a,b}") or description ("a, b or c")."""
        if self.value.startswith("{"):
            return self.value.strip("{}").split(",")
        if re.fullmatch(r"\w+(, \w+)+,? or \w+", self.description):
            return re.split(r",? or |, ", self.description)
        return []

    def takes_checks(self) -> bool:
        return self.names[-1] in ("--checks", "--explain")


@dataclass
class HelpText:
    version: str
    summary: str
    groups: dict[str, list[Option]]
    epilog: list[str]  # The paragraphs after the options.

    def get_options(self) -> list[Option]:
        return [option for group in self.groups.values() for option in group
                if option.names != ["PATH"]]


def read_help(program: str) -> HelpText:
    def get_output(option: str) -> str:
        return subprocess.check_output([program, option], encoding="utf-8").strip()

    introduction, *paragraphs = re.split(r"\n{2,}", get_output("--help"))
    help_text = HelpText(get_output("--version"), introduction.splitlines()[0], {}, [])
    for paragraph in paragraphs:
        title, _, body = paragraph.partition(":\n")
        options = []
        for names, suffix, description in OPTION_PATTERN.findall(body):
            tokens = re.split(r"\.\.\.|Needs:|Excludes:", suffix)[0].split()
            options.append(Option(names.split(","), tokens[0] if tokens else "", description))
        if options:
            help_text.groups[title] = options
        else:
            help_text.epilog.append(" ".join(paragraph.split()))
    return help_text


def escape_roff(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-")


def render_man_page(help_text: HelpText) -> list[str]:
    lines = [
        f'.TH GPULINT 1 "" "{help_text.version}" "User Commands"',
        ".ad l",
        ".nh",
        ".SH NAME",
        r"gpulint \- " + help_text.summary[0].lower() + help_text.summary[1:].rstrip("."),
        ".SH SYNOPSIS",
        r"\fBgpulint\fR [\fIOPTIONS\fR] [\fIPATH\fR...] [\fB\-\-\fR \fICOMPILER\-FLAGS\fR]",
        ".SH DESCRIPTION",
        escape_roff(help_text.summary),
    ]
    for paragraph in help_text.epilog:
        lines += [".PP", escape_roff(paragraph)]
    lines.append(".SH OPTIONS")
    for title, options in help_text.groups.items():
        if title not in ("Positionals", "Options"):
            lines.append(f'.SS "{title}"')
        for option in options:
            names = ", ".join(rf"\fB{escape_roff(name)}\fR" for name in option.names)
            lines += [".TP", rf"{names} \fI{escape_roff(option.value)}\fR",
                      escape_roff(option.description)]
    return lines + [".SH SEE ALSO", r"The manual in \fIshare/doc/gpulint/docs\fR."]


def render_bash_completion(help_text: HelpText) -> list[str]:
    lines = [
        "_gpulint() {",
        "  local word=$2 option=$3 words",
        "  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}",
        "  [[ $word != = ]] || word=",
        "  COMPREPLY=()",
        "  case $option in",
    ]
    for option in help_text.get_options():
        if option.value:
            candidates = (f"$({LIST_CHECKS_COMMAND})" if option.takes_checks()
                          else " ".join(option.get_choices()))
            action = f'words="{candidates}"' if candidates else "return"
            lines.append(f"    {'|'.join(option.names)}) {action} ;;")
    names = " ".join(name for option in help_text.get_options() for name in option.names)
    return lines + [
        f'    *) [[ $word == -* ]] || return 0; words="{names}" ;;',
        "  esac",
        "  # In a list, only the part after the last comma is completed.",
        "  local last=${word##*,}",
        '  mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$words" -- "$last")',
        "}",
        "complete -o default -F _gpulint gpulint",
    ]


def get_zsh_action(option: Option) -> str:
    if option.takes_checks():
        return f"{{_sequence compadd - $({LIST_CHECKS_COMMAND})}}"
    if candidates := " ".join(option.get_choices()):
        return f"_sequence compadd - {candidates}" if option.value == "LIST" else f"({candidates})"
    return "_files" if option.value in ("FILE", "DIR", "GLOB") else " "


def render_zsh_completion(help_text: HelpText) -> list[str]:
    lines = ["#compdef gpulint", "_arguments -S \\"]
    for option in help_text.get_options():
        description = re.sub(r"([][:\\])", r"\\\1", option.description)
        for name in option.names:
            spec = f"*{name}[{description}]"
            if option.value:
                separator = "=" if name.startswith("--") else "+"
                spec = f"*{name}{separator}[{description}]:value:{get_zsh_action(option)}"
            lines.append(f"  {shlex.quote(spec)} \\")
    return lines + ["  '*:path:_files'"]


def main() -> None:
    program, output_directory = sys.argv[1:]
    help_text = read_help(program)
    renderers = {"gpulint.1": render_man_page, "gpulint.bash": render_bash_completion,
                 "_gpulint": render_zsh_completion}
    for name, render in renderers.items():
        path = Path(output_directory, name)
        path.unlink(missing_ok=True)  # It is owned by root after an installation with sudo.
        path.write_text("\n".join(render(help_text)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
