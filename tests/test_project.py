"""The shape of the project: import order, a quick --help, and names that agree across its interfaces."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

import esgpfp
from esgpfp import api, cli
from helpers import PROJECT

PACKAGE = PROJECT / "lib/esgpfp"
# A package may import only those to its right. The modules beside them are the domain, which imports none.
LAYERS = ["cli", "api", "steps", "report", "training", "evaluation", "search", "formats", "methods"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("esgpfp"):
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_imports_run_one_way():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__main__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        above = LAYERS[: LAYERS.index(own)] if own in LAYERS else LAYERS
        assert not set(imported(path)) & set(above), path


def test_help_imports_nothing_heavy():
    code = "import sys; from esgpfp.cli import main; main(['predict', '--help']); print(sorted(sys.modules))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "--exclude-self" in printed
    assert not re.search("'(numpy|pandas|pyarrow|scipy|rich)'", printed)


@pytest.mark.parametrize("command", cli.esgpfp.commands)
def test_each_command_is_a_function_a_tool_and_documented(command):
    assert callable(getattr(api, command))
    assert command in ("demo", "info") or f"esgpfp_{command}.xml" in (PROJECT / "tool_conf.xml").read_text()
    reference = (PROJECT / "docs/commands.md").read_text()
    flags = [flag for option in cli.esgpfp.commands[command].params for flag in option.opts if flag.startswith("--")]
    assert [
        flag for flag in flags if not re.search(rf"{flag}\b", reference) and flag not in ("--output", "--reference")
    ] == []


@pytest.mark.parametrize("name", [name for name in api.__all__ if name.islower()])
def test_each_functions_arguments_are_documented(name):
    (row,) = re.findall(rf"^\| `{name}\(.*", (PROJECT / "docs/commands.md").read_text(), re.MULTILINE)
    documented = set(re.findall(r"(?<=[`( ])[a-z_2]+(?=[`=,)])", row))
    assert documented - {"settings"} == set(inspect.signature(getattr(api, name)).parameters) - {"settings"}


# Galaxy sets outputs and resources itself, `explain` takes its settings from the predictions there, and
# `benchmark` searches with the default engine.
NOT_IN_GALAXY = {
    "explain": {f"--{name.replace('_', '-')}" for name in vars(api.ScoreSettings())},
    "benchmark": {"--engine"},
}


@pytest.mark.parametrize("command", sorted(set(cli.esgpfp.commands) - {"demo", "info"}))
def test_each_option_is_in_its_galaxy_tool_under_the_same_name(command):
    tools, text = PROJECT / "tools/esgpfp", ""
    for name in (command, "rebuild") if command == "build" else (command,):
        text += (tools / f"esgpfp_{name}.xml").read_text()
    macros = re.findall(r'(?s)<(?:token|xml) name="([^"]+)"(.*?)</(?:token|xml)>', (tools / "macros.xml").read_text())
    for name, body in reversed(macros):  # a macro uses only those above it
        text += body if name in text else ""
    flags = {option.opts[-1] for option in cli.esgpfp.commands[command].params if option.opts[-1].startswith("--")}
    wanted = flags - {"--output", "--reference", "--threads", "--memory"} - NOT_IN_GALAXY.get(command, set())
    assert [flag for flag in wanted if not re.search(rf"{flag}\b|'{flag[2:]}'", text)] == []


def test_the_wrappers_have_the_packages_version_and_a_job_size():
    assert f'"@TOOL_VERSION@">{esgpfp.__version__}<' in (PROJECT / "tools/esgpfp/macros.xml").read_text()
    sized = re.findall(r"id: (\w+),", (PROJECT / "tools/job_conf.slurm.yml").read_text())
    assert sorted(sized) == sorted(path.stem for path in PROJECT.glob("tools/**/esgpfp_*.xml"))
