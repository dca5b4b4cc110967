"""Outputs appear whole or not at all: each is written under a hidden name, then renamed."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from esgpfp.runtime.errors import InputError, UsageError

FilePath = str | os.PathLike[str]
SUMMARY_START = "protein\tstatus\tconfidence\tproduct\t"
# How our outputs begin that have no `#` lines.
_SIGNATURES = {"summary": SUMMARY_START, "genes": r"##gff-version 3\n# esgpfp ", "proteins": r">\S+ called by esgpfp"}
Inputs = Iterable[object]  # a command's arguments, of which the paths are protected


@contextmanager
def new_file(path: FilePath, inputs: Inputs) -> Iterator[Path]:
    """Give a place to write, which becomes `path` if the block succeeds."""
    given = Path(path)
    if given.is_dir():
        raise UsageError(f"{path} is a folder; give -o a file name")
    if given.exists() and not given.is_file():  # a pipe or device cannot be replaced
        yield given
        return
    _protect(inputs, given)
    target = given.resolve()
    with _staging(target) as staging:
        yield staging / given.name
        (staging / given.name).replace(target)


@contextmanager
def new_files(folder: FilePath, kinds: Mapping[str, str], inputs: Inputs) -> Iterator[Path]:
    """Give a folder to write in, whose files move to `folder` if the block succeeds.

    `kinds` names the files that the step may write, with the kind of table in each. An earlier run's table that
    this run does not write is removed, so that results never mix. Other files in the folder are left alone.
    """
    target = Path(folder).resolve()
    if target.exists() and not target.is_dir():
        raise UsageError(f"{folder} is a file; give -o a folder name")
    owned, inputs = [target / name for name in kinds], list(inputs)
    for path in owned:
        ours = output_kind(path)
        if ours or path.suffix == ".tsv":  # a user's proteins.faa may lie here, as long as this run writes none
            _protect(inputs, path)
        if path.is_dir() or ours not in (None, kinds[path.name]):
            raise UsageError(f"{path} is not a result of this command, and is in the way; give -o another folder")
    with _staging(target / "results" if target.exists() else target) as staging:
        yield staging
        if not target.exists():
            staging.rename(target)
            return
        for path in (target / path.name for path in staging.iterdir()):
            if path.exists() and not output_kind(path) and path.suffix != ".fasta":  # which carries no mark
                raise UsageError(f"{path} is not a result of esgpfp, and is in the way; give -o another folder")
        for path in owned:
            if output_kind(path):
                path.unlink()
        for path in staging.iterdir():
            path.replace(target / path.name)


@contextmanager
def new_folder(folder: FilePath, inputs: Inputs) -> Iterator[Path]:
    """Like `new_file`, for a folder that must not hold anything yet."""
    target = Path(folder).resolve()
    _protect(inputs, target)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"{folder} already exists; remove it or give -o another name")
    with _staging(target) as staging:
        yield staging
        staging.replace(target)


def output_kind(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        start = file.read(2000).decode(errors="replace")
    if header := re.match(r"# esgpfp \S+\n# format: ([\w-]+)", start):
        return header[1]
    return next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def _protect(inputs: Inputs, output: Path) -> None:
    for source in (Path(source) for source in inputs if isinstance(source, str | os.PathLike)):
        if source.exists() and output.exists() and source.samefile(output):
            raise UsageError(f"{output} is an input of this command; give -o another name")
        if source.is_dir() and source.resolve() in output.resolve().parents:
            raise UsageError(f"{output} is inside the input folder {source}; give -o another place")


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    staging = target.with_name(f".esgpfp-partial-{secrets.token_hex(4)}")
    try:
        staging.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot write here ({error.strerror}); give -o another place", target) from error
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
