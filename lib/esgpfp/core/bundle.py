"""A reference on disk: Arrow tables that are mapped, not parsed, and a manifest that vouches for them."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any

import pyarrow as pa
from zlib_ng import zlib_ng

from esgpfp import __version__
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.marks import sha256
from esgpfp.settings import FilePath

FORMAT_VERSION = 3
MANIFEST = "manifest.json"
INDEX = "index"  # the engine's own files, which can be made again
# The index is too large to read at each start, so each of its files is checked at evenly spaced pages.
SAMPLED_PAGES, PAGE_BYTES = 1024, 4096

Columns = dict[str, Any]


def write_arrow(path: Path, columns: Columns, metadata: dict[str, str] | None = None) -> None:
    batch = pa.record_batch(columns, metadata=metadata)
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, batch.schema) as writer:
        writer.write_batch(batch)


def read_arrow(path: FilePath) -> pa.RecordBatch:
    return pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)


def _sampled_sha256(path: Path) -> str:
    size, digest = path.stat().st_size, hashlib.sha256()
    step = max(PAGE_BYTES, size // SAMPLED_PAGES)
    with path.open("rb", buffering=0) as file:
        for offset in (*range(0, size, step), max(0, size - PAGE_BYTES)):
            digest.update(os.pread(file.fileno(), PAGE_BYTES, offset))
    return digest.hexdigest()


def _crc32(path: Path) -> str:
    with pa.memory_map(str(path)) as file:
        return f"{zlib_ng.crc32(file.read_buffer()):08x}"


_DIGESTS = {"sha256": sha256, "sampled_sha256": _sampled_sha256, "crc32": _crc32}


class Bundle:
    """Reads a reference's files, checking each against the manifest when it is first used."""

    def __init__(self, folder: FilePath):
        self.folder = Path(folder)
        self._sampled: set[tuple[str, int]] = set()  # the index's files that passed, with their times of change
        # An archive of a reference often unpacks to a folder that holds it.
        nested = [] if (self.folder / MANIFEST).exists() else list(self.folder.glob(f"*/{MANIFEST}"))
        if len(nested) == 1:
            self.folder = nested[0].parent
        if not (self.folder / MANIFEST).is_file():
            raise InputError("is not a reference; give the folder that `esgpfp build` made", folder)
        try:
            self.manifest: dict[str, Any] = json.loads((self.folder / MANIFEST).read_bytes())
            version, self._files = int(self.manifest["format_version"]), dict(self.manifest["files"])
            intact = self.manifest["checksum"] == _checksum(self.manifest)
        except (ValueError, KeyError, TypeError) as error:
            raise self._damaged(MANIFEST) from error
        if version > FORMAT_VERSION:
            raise InputError(f"has format version {version}, from a later esgpfp; upgrade esgpfp", folder)
        if not intact:
            raise self._damaged(MANIFEST)
        for name in self._files:
            if not name.startswith(f"{INDEX}/"):
                self._check_size(name)

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def identifier(self) -> str:
        """Differs between any two references that could give different results, unlike the content's digest."""
        digests = [file.get("sha256") for name, file in self._files.items() if not name.startswith(f"{INDEX}/")]
        return hashlib.sha256(json.dumps([self.manifest["engine"], digests]).encode()).hexdigest()[:16]

    def fingerprint(self, part: str) -> str:
        """Names a part, such as a model, by the content of the files whose names begin with it."""
        digests = [file["sha256"] for name, file in self._files.items() if name.startswith(part)]
        return f"{part} {hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:16] if digests else 'none'}"

    def names(self, folder: str) -> list[str]:
        return [name for name in self._files if name.startswith(f"{folder}/")]

    def path(self, name: str) -> Path:
        """Checked by its CRC, which is ten times as quick as SHA-256 and came with format version 3."""
        return self._checked(name, "crc32" if "crc32" in self._files.get(name, {}) else "sha256")

    def _checked(self, name: str, digest: str) -> Path:
        if name not in self or _DIGESTS[digest](self.folder / name) != self._files[name][digest]:
            raise self._damaged(name)
        return self.folder / name

    def table(self, name: str) -> pa.RecordBatch:
        return read_arrow(self.path(name))

    def index(self) -> Path:
        """The engine's folder, checked by sizes and, unless an earlier release built it, by a sample."""
        for name in self.names(INDEX):
            self._check_size(name)
            stated, state = self._files[name].get("sampled_sha256"), (name, (self.folder / name).stat().st_mtime_ns)
            if stated and state not in self._sampled and stated != _sampled_sha256(self.folder / name):
                raise self._damaged(name)
            self._sampled.add(state)
        return (self.folder / INDEX).resolve()

    def verify(self) -> None:
        """Check every byte of every file."""
        self.index()
        for name in sorted(self._files, key=lambda name: name.startswith(f"{INDEX}/")):
            if "sha256" not in self._files[name]:
                problem = "its other files are whole, but its index is from an esgpfp that kept no digests"
                raise InputError(f"{problem}; index it again with `esgpfp build --from`", self.folder)
            self._checked(name, "sha256")

    def copy(self, name: str, folder: Path) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.path(name), folder / name)

    def _check_size(self, name: str) -> None:
        path = self.folder / name
        if ".." in Path(name).parts or Path(name).is_absolute():
            raise self._damaged(MANIFEST)
        if not path.is_file() or path.stat().st_size != self._files[name]["bytes"]:
            raise self._damaged(name)

    def _damaged(self, name: str) -> InputError:
        mendable = name.startswith(f"{INDEX}/")
        remedy = "mend it with `esgpfp build --from`" if mendable else "copy or build it again"
        return InputError(f"the reference is damaged ({name} is missing or changed); {remedy}", self.folder)


def seal(folder: Path, description: dict[str, Any]) -> None:
    """Write the manifest: the description, and the size and digest of each file."""
    files: dict[str, dict[str, int | str]] = {}
    earlier = json.loads((folder / MANIFEST).read_bytes())["files"] if (folder / MANIFEST).exists() else {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name.startswith(f"{INDEX}/") and name in earlier:  # it is large, and no later stage changes it
            files[name] = earlier[name]
        elif path.is_file() and name != MANIFEST:
            digests = "sha256", "sampled_sha256" if name.startswith(f"{INDEX}/") else "crc32"
            files[name] = {"bytes": path.stat().st_size, **{digest: _DIGESTS[digest](path) for digest in digests}}
    manifest = {**description, "format_version": FORMAT_VERSION, "esgpfp": __version__, "files": files}
    manifest["checksum"] = _checksum(manifest)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _checksum(manifest: dict[str, Any]) -> str:
    """Covers what is said of the content, which no other file can vouch for."""
    covered = [manifest[key] for key in ("digest", "go_release", "counts")]
    return hashlib.sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()[:16]
