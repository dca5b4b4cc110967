"""A message of the command line, put into the terms of a Galaxy form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from esgpfp.galaxy.forms import Form

PANEL_LENGTH = 250  # Galaxy keeps 255 characters of a job's messages for the history panel
NAME_LENGTH = 48
BEST_KNOWN = "esgpfp_predict"  # of the tools that have an option

# What the forms' labels alone cannot put right.
PHRASES = {
    "--memory": "the job's memory (an administrator sets it)",
    "--threads": "cores",
    "-r": '"Reference"',
    "--no-train was given": '"Train the models" is off',
    "With --no-train": "With no training",
    "--columns:": '"Its columns":',
    "--columns names": '"Table with unclear columns" names',
    "not a table of this command; spell both the same": "not among this job's tables; choose one of those",
    "`esgpfp info`": "the reference's description",
    "`esgpfp split -r`": "esgpfp split, run on the reference",
    "the folder that `esgpfp build` made": "one from esgpfp build, or its zip as it was downloaded",
    "the whole folder, or --summary": "the summary too",
    "error: stopped": "error: the job was stopped before it finished; run it again",
    "the lines above": "the problems that this dataset lists",
    "check the path, its permissions and free disk space": "run the job again, or tell the administrator",
}
_QUOTED = r"(?<!\w)'[^']*'(?!\w)"  # a user's own text, which stays as it is
_COMMAND = r"`(?:esgpfp )?(?P<command>[a-z]+)(?P<options>[^`]*)`"
_COLUMNS = r"--columns '?[^:]+:(?P<roles>\w+=[\w=,]*\w)'?"
_OPTION = r"(?<![\w-])(?P<flag>--[a-z][a-z0-9-]*)(?: (?P<value>[a-z0-9]+)\b)?"


class Wording:
    def __init__(self, wrapper: Path, inputs: Mapping[str, Any], command: Sequence[str]):
        """`inputs` is the filled form as Galaxy writes it, and `command` the words after `esgpfp`."""
        self.form = Form.read(wrapper)
        others = sorted(wrapper.parent.glob("esgpfp_*.xml"), key=lambda path: (path.stem != BEST_KNOWN, path))
        self.forms = {path.stem: Form.read(path) for path in others}
        self.phrases = PHRASES | self._paths(inputs, command)
        known = "|".join(map(re.escape, sorted(self.phrases, key=len, reverse=True)))
        self.pattern = re.compile(rf"(?<![\w-])(?P<phrase>{known})(?![\w-])|{_QUOTED}|{_COMMAND}|{_COLUMNS}|{_OPTION}")

    def __call__(self, line: str) -> str | None:
        """Nothing, for a line that only says where files were written."""
        if line.startswith("Wrote "):
            return line.rpartition(" to ")[0] if re.match(r"Wrote \d.* to ", line) else None
        return self._reworded(re.sub(r" See `esgpfp[ a-z]* --help`\.$", "", line), self.form)

    def _paths(self, inputs: Mapping[str, Any], command: Sequence[str]) -> dict[str, str]:
        labels = {field.name: field.label for field in self.form.fields}
        datasets = reversed(list(_datasets(inputs)))  # one that is chosen twice goes by its first field
        names = {path: f'"{labels[field]}" ({_shortened(name)})' for field, name, path in datasets}
        for flag, word in pairwise(command):
            if "/" in word and Path(word).is_symlink():
                names[word] = names.get(str(Path(word).readlink()), word)
            elif "/" in word and flag == "-o":
                names[word] = "the reference"  # the only output that is written in place
        return names

    def _reworded(self, text: str, form: Form) -> str:
        def replacement(match: re.Match[str]) -> str:
            if match["phrase"]:
                return self.phrases[match["phrase"]]
            if match["command"]:
                return self._tool(match["command"], match["options"].split()) or match[0]
            if match["roles"]:
                return f'{match["roles"]} under "Table with unclear columns"'
            return self._field(match["flag"], match["value"], form) if match["flag"] else match[0]

        return self.pattern.sub(replacement, text)

    def _tool(self, command: str, options: list[str]) -> str | None:
        if "--from" in options:
            command, options = "rebuild", re.sub(r"(--from|-o)( [^-]\S*)?", "", " ".join(options)).split()
        if not (form := self.forms.get(f"esgpfp_{command}")):
            return None
        return f"{form.tool} with {self._reworded(' '.join(options), form)}" if options else form.tool

    def _field(self, flag: str, next_word: str | None, form: Form) -> str:
        """An option that this form lacks is named with a tool that has it."""
        rest = f" {next_word}" if next_word else ""
        for owner in (form, *self.forms.values()):
            if field := owner.field(flag):
                label = f'"{field.label}"' + f" in {owner.tool}" * (owner is not form)
                return f'{label} set to "{field.choices[next_word]}"' if next_word in field.choices else label + rest
        return flag + rest


def for_the_panel(error: str) -> str:
    """Cut the cause short, if the remedy would otherwise be out of sight."""
    cause, _, remedy = error.partition("; ")
    if len(error) <= PANEL_LENGTH or not remedy:
        return error
    return f"{cause[: max(PANEL_LENGTH - len(remedy) - 5, PANEL_LENGTH // 3)]}...; {remedy}"


def _shortened(name: str) -> str:
    half = NAME_LENGTH // 2
    return " ".join((name if len(name) <= NAME_LENGTH else f"{name[: half - 3]}...{name[-half:]}").split())


def _datasets(values: Any, field: str = "") -> Iterator[tuple[str, str, str]]:
    """The field, name and path of each dataset."""
    if isinstance(values, list):
        for value in values:
            yield from _datasets(value, field)
    elif isinstance(values, Mapping) and values.get("source_path"):
        yield field, values["element_identifier"], values["source_path"]
    elif isinstance(values, Mapping):
        for name, value in values.items():
            yield from _datasets(value, name)
