"""The shape of the project: import order, a quick --help, and names that agree across its interfaces."""

import ast
import inspect
import re
import subprocess
import sys

import pytest

import esgpfp
from esgpfp import api, cli, registry
from helpers import PROJECT, sequence

PACKAGE = PROJECT / "lib/esgpfp"
# Each may import only those to its right.
LAYERS = [
    *(
        "__main__",
        "galaxy",
        "cli",
        "api",
        "commands",
        "report",
        "building",
        "methods",
        "learning",
        "evaluation",
        "search",
    ),
    *("formats", "naming", "organisms", "core", "settings", "registry", "runtime"),
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("esgpfp"):
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_imports_run_one_way():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        assert not set(imported(path)) & set(LAYERS[: LAYERS.index(own)]), path


def test_no_caller_tests_a_methods_name():
    names = "|".join(registry.METHODS)
    test = re.compile(rf"""[=!]= "({names})"|method (not )?in \(.*\):|isinstance\(method""")
    assert [path.name for path in PACKAGE.rglob("*.py") if test.search(path.read_text())] == []


def test_help_imports_nothing_heavy():
    code = "import sys; from esgpfp.cli import main; main(['predict', '--help']); print(sorted(sys.modules))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "--exclude-self" in printed
    assert not re.search("'(numpy|pandas|pyarrow|scipy|rich)'", printed)


@pytest.mark.parametrize("command", cli.esgpfp.commands)
def test_each_command_is_a_function_a_tool_and_documented(command):
    assert getattr(api, command).__module__ == f"esgpfp.commands.{command}"
    assert inspect.signature(getattr(api, command)).parameters
    assert command in ("demo", "info") or f"esgpfp_{command}.xml" in (PROJECT / "tool_conf.xml").read_text()
    reference = (PROJECT / "docs/commands.md").read_text()
    flags = [flag for option in cli.esgpfp.commands[command].params for flag in option.opts if flag.startswith("--")]
    assert [
        flag for flag in flags if not re.search(rf"{flag}\b", reference) and flag not in ("--output", "--reference")
    ] == []


# Galaxy sets outputs and memory itself, `explain` takes its settings from the predictions there, and
# `benchmark` searches with the default engine. Only the data manager downloads, and a CAFA submission is always a zip.
NOT_IN_GALAXY = {
    "explain": {f"--{name.replace('_', '-')}" for name in vars(api.ScoreSettings())},
    "benchmark": {"--engine"},
    "build": {"--swissprot"},
    "export": {"--zip"},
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
    wanted = flags - {"--output", "--reference", "--memory"} - NOT_IN_GALAXY.get(command, set())
    assert [flag for flag in wanted if not re.search(rf"{flag}\b|'{flag[2:]}'", text)] == []


def test_the_wrappers_have_the_packages_version_and_a_job_size():
    assert f'"@TOOL_VERSION@">{esgpfp.__version__}<' in (PROJECT / "tools/esgpfp/macros.xml").read_text()
    sized = re.findall(r"id: (\w+),", (PROJECT / "tools/job_conf.slurm.yml").read_text())
    assert sorted(sized) == sorted(path.stem for path in PROJECT.glob("tools/**/esgpfp_*.xml"))


@pytest.mark.parametrize("kind", ["hits", "predictions", "summary"])
def test_galaxy_knows_each_table_by_its_columns(kind, toy):
    columns = list(getattr(api.predict({"q": sequence("A")}, reference=toy), kind))
    macros = (PROJECT / "tools/esgpfp/macros.xml").read_text()
    assert f'"@{kind.upper()}_COLUMNS@">{",".join(columns)}<' in macros
    assert re.search(rf'"offer_{kind}">\s*<filter type="add_value" value="{re.escape(str(columns))}"', macros)


def test_the_served_galaxy_is_configured_as_its_guide_says():
    (block,) = re.findall(r"```yaml\ngalaxy:\n(.*?)```", (PROJECT / "docs/galaxy-admin.md").read_text(), re.DOTALL)
    assert block in (PROJECT / "scripts/galaxy-server/galaxy.yml").read_text()
