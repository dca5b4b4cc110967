"""Text files, plain or compressed, as blocks of numbered lines. Every reader starts here."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.limits import MAX_LINE_LENGTH
from esgpfp.settings import FilePath

BLOCK_CHARACTERS = MAX_LINE_LENGTH
HEAD_LINES = 2000


@dataclass(frozen=True, eq=False)
class Lines:
    path: FilePath
    text: pa.Array
    numbers: Array

    def __len__(self) -> int:
        return len(self.text)

    def where(self, keep: Array | pa.Array) -> Lines:
        keep = np.asarray(keep)
        return self if keep.all() else Lines(self.path, self.text.filter(keep), self.numbers[keep])

    def starting(self, *prefixes: str) -> Array:
        return np.any([to_numpy(pc.starts_with(self.text, prefix)) for prefix in prefixes], axis=0)

    def error(self, index: int, message: str) -> InputError:
        return InputError(message, self.path, int(self.numbers[index]))


class TextFile:
    """A file that is read once, so that pipes work. `head` shows its first lines beforehand."""

    def __init__(self, path: FilePath, member: IO[bytes] | None = None, longest_line: int = MAX_LINE_LENGTH):
        """`member` is an open file in an archive; `path` then only names it in messages."""
        self.path = path
        blocks = _blocks(path, member, longest_line)
        first = next(blocks, None)
        self.head: list[str] = [] if first is None else first.text[:HEAD_LINES].to_pylist()
        self.first_line = next((line.strip() for line in self.head if line.strip()), "")
        if first is None or not self.first_line:
            raise InputError("the file is empty; check that the download or the step before finished", path)
        self.first_block = first
        self._blocks = chain([first], blocks)

    def __iter__(self) -> Iterator[Lines]:
        return self._blocks

    def numbered(self) -> Iterator[tuple[int, str]]:
        for lines in self:
            yield from zip(lines.numbers.tolist(), lines.text.to_pylist(), strict=True)

    def require_table(self, wanted: str) -> None:
        if self.first_line.startswith((">", "format-version", "<", "{")):
            raise self.wrong_kind(wanted)

    def wrong_kind(self, wanted: str) -> InputError:
        """For a file in another format, which most often means swapped arguments."""
        kinds = {
            ">": "a FASTA file",
            "format-version": "an OBO ontology",
            "##gff": "a GFF3 file",
            "!gaf": "a GAF file",
            "ID   ": "a UniProt flat file",
            "<": "a web page or XML",
        }
        found = next((kind for start, kind in kinds.items() if self.first_line.startswith(start)), None)
        if self.first_line.startswith("# esgpfp") and len(self.head) > 1:
            found = f"an esgpfp {self.head[1].removeprefix('# format: ').split(' ')[0]} table"
        seen = f"this looks like {found}" if found else f"it begins {self.first_line[:40]!r}"
        return InputError(f"expected {wanted}, but {seen}; check the order of the arguments, and the file", self.path)


def require_rereadable(path: FilePath) -> None:
    if Path(path).is_fifo():
        raise InputError("is read twice, so it cannot be a pipe; save it as a file first", path)


def _blocks(path: FilePath, member: IO[bytes] | None, longest_line: int) -> Iterator[Lines]:
    try:
        # By descriptor, so that xopen goes by the content: Galaxy's files are all named .dat.
        source: Any = member or os.fdopen(os.open(path, os.O_RDONLY), "rb")
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the file name", path) from error
    done = 0
    with source:
        for block in _decoded(path, source, longest_line):
            if "\0" in block:
                problem = "is not UTF-8 text (a zip or tar archive, a workbook, or UTF-16?)"
                raise InputError(f"{problem}; unpack it, or save it as plain UTF-8 text", path)
            try:
                text = pc.split_pattern(pa.array([block.removesuffix("\n")]), "\n").values
            except UnicodeEncodeError as error:
                line = done + 1 + block.count("\n", 0, error.start)
                problem = f"is not UTF-8 text (it has the byte 0x{ord(block[error.start]) % 256:02X})"
                raise InputError(f"{problem}; save it as UTF-8, such as Excel's 'CSV UTF-8'", path, line) from error
            lines = Lines(path, text, np.arange(done + 1, done + len(text) + 1))
            if len(text[-1].as_py()) > longest_line:
                raise lines.error(-1, f"is over {longest_line:,} characters long; check the line breaks")
            done += len(text)
            yield lines


def _decoded(path: FilePath, source: IO[bytes], longest_line: int) -> Iterator[str]:
    try:
        # A bad byte is held, not replaced, so that the refusal can name its line.
        with xopen(source, "rt", threads=0, encoding="utf-8-sig", errors="surrogateescape") as file:
            while block := file.read(BLOCK_CHARACTERS):
                yield block + file.readline(longest_line + 1)
    except Exception as error:  # each decompressor has its own kinds
        raise InputError(f"is cut short or damaged ({error}); download or copy it again", path) from error
