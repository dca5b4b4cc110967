"""Outputs appear whole or not at all: each is written under a hidden name, then moved into place."""

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from esgpfp.runtime.errors import InputError, UsageError
from esgpfp.runtime.marks import output_kind
from esgpfp.runtime.process import scratch_folder

FilePath = str | os.PathLike[str]
Inputs = Iterable[object]  # a command's arguments, of which the paths are protected

PARTIAL = ".esgpfp-partial-"
_STANDARD_STREAMS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}


@contextmanager
def new_file(path: FilePath, inputs: Inputs) -> Iterator[Path]:
    """Give a place to write, which becomes `path` if the block succeeds."""
    given = _named(path)
    if is_stream(path):
        with scratch_folder() as scratch:
            yield scratch / given.name
            _send(scratch / given.name, path)
        return
    if given.is_dir() or os.fspath(path).endswith("/"):
        raise UsageError(f"{path} is a folder; give -o a file name")
    _protect(inputs, given)
    target = given.resolve()
    with _staging(target.parent, target) as staging:
        yield staging / given.name
        _move(staging / given.name, target)


@contextmanager
def new_files(
    folder: FilePath, kinds: Mapping[str, str], inputs: Inputs, optional: Collection[str] = ()
) -> Iterator[Path]:
    """Give a folder to write in, whose files move to `folder` if the block succeeds.

    `kinds` names the files that the step writes, with the kind of each. The `optional` ones it may leave out; an
    earlier run's is then removed, so that results never mix. No file but our own is replaced or removed.
    """
    target, inputs = output_folder(folder).resolve(), list(inputs)
    for name, kind in kinds.items():
        if name not in optional or output_kind(target / name) == kind:
            require_replaceable(target / name, kind, inputs)
    with _filling(target) as staging:
        yield staging
        written = {path.name for path in staging.iterdir()}
        for name in written:
            require_replaceable(target / name, kinds[name], inputs)
        for name in kinds.keys() - written:
            if output_kind(target / name) == kinds[name]:
                (target / name).unlink()


@contextmanager
def new_folder(folder: FilePath, inputs: Inputs) -> Iterator[Path]:
    """Like `new_file`, for a folder that must not hold anything yet."""
    target = output_folder(folder).resolve()
    _protect(inputs, target)
    # A freshly formatted disk has lost+found, and a stopped run leaves a hidden folder.
    if any(not path.name.startswith((".", "lost+found")) for path in target.glob("*")):
        raise UsageError(f"{folder} already exists; remove it or give -o another name")
    with _filling(target) as staging:
        yield staging
        if any((target / path.name).exists() for path in staging.iterdir()):
            raise UsageError(f"{folder} was filled by another run meanwhile; give -o another name")


def require_replaceable(path: Path, kind: str, inputs: Inputs = ()) -> None:
    """Refuse to write over a file that the user did not name, unless it is our own earlier one of this kind."""
    _protect(inputs, path)
    if os.path.lexists(path) and output_kind(path) != kind:
        raise UsageError(f"{path} is not a result of this command, and is in the way; give -o another folder")


def is_stream(path: FilePath) -> bool:
    """Whether output goes to an open descriptor, a pipe or a device, none of which can be replaced."""
    given = Path(path)
    return _descriptor(path) is not None or (given.exists() and not (given.is_file() or given.is_dir()))


def _descriptor(path: FilePath) -> int | None:
    """Opening such a name anew would empty a file that the shell appends to."""
    name = os.fspath(path)
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name):
        return int(numbered[1])
    if name not in _STANDARD_STREAMS and Path(name).is_symlink() and Path(name).exists():
        return _descriptor(Path(name).absolute().parent / Path(name).readlink())
    return _STANDARD_STREAMS.get(name)


def _send(staged: Path, path: FilePath) -> None:
    descriptor = _descriptor(path)
    with staged.open("rb") as file:
        if descriptor == 1:
            shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return
        with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:  # noqa: PTH123
            shutil.copyfileobj(file, stream)


def _named(path: FilePath) -> Path:
    if not os.fspath(path).strip():
        raise UsageError("the name of an output is empty; check the variable that should hold it")
    return Path(path)


def output_folder(folder: FilePath) -> Path:
    target = _named(folder)
    if is_stream(folder):
        raise UsageError("this command writes a folder, which cannot go to a pipe or the screen; give -o a folder name")
    if target.is_file():
        raise UsageError(f"{folder} is a file; give -o a folder name")
    return target


def _protect(inputs: Inputs, output: Path) -> None:
    for source in (Path(source) for source in inputs if isinstance(source, str | os.PathLike)):
        if source.exists() and output.exists() and source.samefile(output):
            raise UsageError(f"{output} is an input of this command; give -o another name")
        if source.is_dir() and source.resolve() in output.resolve().parents:
            raise UsageError(f"{output} is inside the input folder {source}; give -o another place")


@contextmanager
def _filling(target: Path) -> Iterator[Path]:
    """A folder that exists is filled and not replaced: it may be a mount point, or have permissions of its own."""
    with _staging(target if target.exists() else target.parent, target) as staging:
        content = staging / "content"
        content.mkdir()
        yield content
        if not target.exists():
            content.rename(target)
            return
        for path in sorted(content.iterdir()):
            _move(path, target / path.name)


def _move(staged: Path, target: Path) -> None:
    """A file that is replaced passes on its group and permissions."""
    if target.is_file():
        status = target.stat()
        mode = stat.S_IMODE(status.st_mode)
        try:
            os.chown(staged, -1, status.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG
        with suppress(PermissionError):  # some file systems have no permissions
            staged.chmod(mode)
    shutil.move(staged, target)  # copies into a file that is itself a mount point


@contextmanager
def _staging(place: Path, target: Path) -> Iterator[Path]:
    """A hidden folder that only this user can read."""
    try:
        place.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=PARTIAL, dir=place))
    except OSError as error:
        raise InputError(f"cannot write here ({error.strerror}); give -o another place", target) from error
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
