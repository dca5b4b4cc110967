"""This package's own tables: `# key: value` lines, one header row, and tab-separated rows."""

import hashlib
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from esgpfp import __version__
from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.core.hits import InferredOrganism
from esgpfp.core.reference import Reference
from esgpfp.formats.cells import Cells, content
from esgpfp.formats.text import Lines, TextFile
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.marks import SUMMARY_START
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath, Settings, dashed

FORMAT_VERSION = 1
Header = Mapping[str, object]
OF_EACH_TABLE = ("format", "rows")
OF_EACH_PART = ("rows", "part", "queries", "organism-proteins", "inferred-organism", "inferred-organism-proteins")
_WHOLE_COLUMNS = ("level", "length", "alignment_length", "query_start", "query_end", "query_length", "subject_length")
_NUMBER_COLUMNS = (*_WHOLE_COLUMNS, "score", "raw_score", "p_value", "evalue", "bitscore", "identity")

_COPIED_BYTES = 2**22

# A spreadsheet would run or unquote a cell that begins with one of these; an apostrophe prevents it.
_UNSAFE_START = r'[=+\-@"]'
_GUARDED_START = rf"'({_UNSAFE_START}|')"


def guarded(texts: Any) -> pa.Array:
    """Users' text, made safe to open in a spreadsheet. `unguarded` gives it back."""
    texts = strings(texts)
    starts = pc.utf8_slice_codeunits(texts, 0, 2).dictionary_encode()
    # Text that only looks guarded is guarded too, so that it reads back as it was.
    unsafe = pc.match_substring_regex(starts.dictionary, f"^({_UNSAFE_START}|{_GUARDED_START})").take(starts.indices)
    return pc.if_else(unsafe, pc.binary_join_element_wise("'", texts, ""), texts)


def for_programs(texts: pa.Array) -> pa.Array:
    """Other programs match ids exactly, so only text that a spreadsheet would call something with is guarded."""
    calls = pc.match_substring_regex(texts, r'^"?[=+\-@].*[(|]')
    if formulas := pc.unique(texts.filter(calls)).to_pylist():
        changed = f"{count(len(formulas), 'name')} that a spreadsheet would run, such as {examples(formulas)}"
        log.warning(f"Warning: put an apostrophe before {changed}; rename them for other programs to match")
    return pc.if_else(calls, guarded(texts), texts)


def unguarded(texts: pa.Array) -> pa.Array:
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    return pc.replace_substring_regex(texts, f"^{_GUARDED_START}", r"\1")


def decimals(values: Array, places: int) -> pa.Array:
    """Numbers with a fixed count of decimals; NaN is left empty."""
    distinct, inverse = np.unique(values, return_inverse=True)
    return strings(["" if np.isnan(value) else f"{value:.{places}f}" for value in distinct]).take(inverse)


def joined(columns: Sequence[Any], delimiter: str = "\t") -> bytes:
    """Rows of text from columns of text or numbers. Missing values are left empty."""
    arrays = [c if isinstance(c, pa.Array) else pa.array(c, from_pandas=True) for c in columns]
    if not len(arrays[0]):
        return b""
    rows = pc.binary_join_element_wise(*map(strings, arrays), delimiter, null_handling="replace")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\n")[0].as_buffer().to_pybytes() + b"\n"


def reference_header(reference: Reference) -> Header:
    return {"reference": reference.digest, "go-release": reference.manifest["go_release"]}


def settings_header(settings: Settings) -> dict[str, object]:
    return {dashed(name): getattr(settings, name) for name, _ in settings.options()}


def stated_settings[Group: Settings](group: type[Group], header: Mapping[str, str], path: FilePath) -> Group:
    """The reverse of `settings_header`. An option that the header lacks has its default."""
    try:
        return group(**{name: own.parse(text) for name, own in group.options() if (text := header.get(dashed(name)))})
    except (ValueError, UsageError) as error:
        raise InputError(f"the '#' lines are damaged ({error}); make the file again", path) from error


def organism_header(key: str, organism: InferredOrganism | None) -> Header:
    return {key: organism, f"{key}-proteins": (organism and organism.proteins) or None}


def stated_organism(key: str, header: Mapping[str, str]) -> InferredOrganism | None:
    if key not in header:
        return None
    text, proteins = header[key], header.get(f"{key}-proteins", "")
    clade = "" if text in ("mixed", "unknown") else text.removeprefix("mixed within ")
    return InferredOrganism(clade, text.startswith("mixed"), int(proteins) if proteins.isdecimal() else 0)


def summed_digest(parts: Iterable[int]) -> str:
    """A sum, so that the digests of a split job's parts add up to that of the whole."""
    return f"{sum(parts) % 2**64:016x}"


def header_values(header: Header) -> dict[str, str]:
    def text(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:.12g}" if isinstance(value, float) else " ".join(str(value).split())

    return {key: text(value) for key, value in header.items() if value is not None}


def _header_text(kind: str, header: Header, columns: Sequence[str]) -> bytes:
    lines = [f"# esgpfp {__version__}", f"# format: {kind} {FORMAT_VERSION}"]
    lines += [f"# {key}: {value}" for key, value in header_values(header).items()]
    return "\n".join([*lines, "\t".join(columns), ""]).encode()


def require_agreement(first: Mapping[str, str], second: Mapping[str, str], path: FilePath, other: FilePath) -> None:
    """Two tables of one run agree on all that both state."""
    stated = {key: value for key, value in first.items() if key not in OF_EACH_TABLE}
    if differing := [key for key, value in stated.items() if second.get(key, value) != value]:
        problem = f"does not belong with {other}: they differ in {', '.join(differing)}"
        raise InputError(f"{problem}; give the files of one run", path)


@contextmanager
def open_output(path: Path, start: bytes = b"") -> Iterator[IO[bytes]]:
    """Open for writing, compressed if the name ends in .gz, .bz2, .xz or .zst."""
    with xopen(path, "wb", threads=0) as file:
        file.write(start)
        yield file


class TableWriter:
    """Writes one of our tables. Its rows wait in `folder` until the end, because the header states their number."""

    def __init__(self, file: IO[bytes], kind: str, header: Header, columns: Sequence[str], folder: Path | None):
        self.file, self.kind, self.header, self.columns = file, kind, header, columns
        self.states_rows = True
        self._spool: IO[bytes] = io.BytesIO() if folder is None else tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._rows = 0

    def write(self, rows: bytes) -> None:
        self._rows += rows.count(b"\n")
        self._spool.write(rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._spool:
            if failure is None:
                self._finish(header_values({**self.header, "rows": self._rows if self.states_rows else None}))

    def _finish(self, header: dict[str, str]) -> None:
        row_end = b"\n"
        if run := header.pop("run", None):  # a summary has no `#` lines, so its last column stands in for them
            self.file.write(_column_line([*self.columns, "run"]))
            row_end = " ".join([f"\t{run}", *(f"{key}={value}" for key, value in header.items())]).encode() + row_end
        else:
            self.file.write(_header_text(self.kind, header, self.columns))
        self._spool.seek(0)
        while block := self._spool.read(_COPIED_BYTES):
            self.file.write(block if row_end == b"\n" else block.replace(b"\n", row_end))


@contextmanager
def new_table(path: Path, kind: str, header: Header, columns: Sequence[str]) -> Iterator[TableWriter]:
    with open_output(path) as file, TableWriter(file, kind, header, columns, path.parent) as table:
        yield table


def frame_text(frame: pd.DataFrame) -> bytes:
    """Rows of a small table, with its text guarded."""
    columns = (pa.array(column, from_pandas=True) for _, column in frame.items())
    is_text = pa.types.is_string, pa.types.is_large_string
    return joined([guarded(column) if any(test(column.type) for test in is_text) else column for column in columns])


def write_frame(path: Path, kind: str, header: Header, frame: pd.DataFrame) -> None:
    with new_table(path, kind, header, list(frame)) as table:
        table.write(frame_text(frame.round(8)))


def write_plain(path: Path, frame: pd.DataFrame) -> None:
    """A table for people, whose first line names its columns."""
    with open_output(path, _column_line(list(frame))) as file:
        file.write(frame_text(frame))


def _column_line(columns: Sequence[str]) -> bytes:
    return ("\t".join(columns) + "\n").encode()


def run_digest(header: Mapping[str, str]) -> str:
    """Stands for the predictions' header in each row of their summary. All parts of a split job have the same."""
    shared = sorted((key, value) for key, value in header.items() if key not in ("format", *OF_EACH_PART))
    return "r" + hashlib.sha256(repr(shared).encode()).hexdigest()[:8]


class Table:
    """One of our tables, open for reading. Columns are found by name, so later versions can add some."""

    def __init__(self, file: TextFile, kind: str, required: Sequence[str]):
        self.file, self.path = file, file.path
        self.header = header_of(file)
        self.header_line, self.columns = _header(file)
        found_kind, _, version = self.header.get("format", f"{kind} {FORMAT_VERSION}").partition(" ")
        if self.header and found_kind == kind and (lost := [name for name in required if name not in self.columns]):
            raise InputError(
                f"lacks the column {examples(lost)}; it was cut short or edited, so make it again", self.path
            )
        if found_kind != kind or not set(required) <= set(self.columns):
            raise file.wrong_kind(f"an esgpfp {kind} table, with the columns {' '.join(required)}")
        if not version.isdecimal() or int(version) > FORMAT_VERSION:
            raise InputError(f"has format version {version}, from a later esgpfp; upgrade esgpfp", self.path)

    def require_reference(self, reference: Reference) -> None:
        digest = self.header.get("reference", reference.digest)
        if digest != reference.digest:
            raise InputError(
                f"was made with another reference ({digest}, not {reference.digest}); "
                "give that reference, or make the file again with this one",
                self.path,
            )
        for key in ("model", "taxonomy"):
            if (stated := self.header.get(key)) and stated != reference.bundle.fingerprint(stated.split()[0]):
                problem = f"was made with another {key} than this reference has, though its proteins are the same"
                raise InputError(f"{problem}; give that reference, or score the hits again", self.path)

    def frame(self) -> pd.DataFrame:
        def column(cells: Cells, name: str) -> Any:
            return self.numbers(cells, name, optional=True) if name in _NUMBER_COLUMNS else self.text(cells, name)

        blocks = [pa.table({name: column(cells, name) for name in self.columns}) for cells in self]
        rows = pa.concat_tables(blocks).to_pandas()
        return rows.astype({name: "Int64" for name in _WHOLE_COLUMNS if name in rows})

    def lines(self) -> Iterator[Lines]:
        rows = 0
        for lines in self.file:
            lines = content(lines.where(lines.numbers > self.header_line))
            rows += len(lines)
            yield lines
        if (stated := self.header.get("rows", "")).isdecimal() and rows < int(stated):
            where = "the last column" if "run" in self.header else "the line '# rows'"
            remedy = f"copy or make it again, or if you removed rows yourself, remove {where} too"
            raise InputError(f"is cut short: it has {rows:,} of its {int(stated):,} rows; {remedy}", self.path)

    def split(self, lines: Lines) -> Cells:
        return self.require_whole(Cells.split(lines))

    def require_whole(self, cells: Cells) -> Cells:
        message = f"the row does not have {len(self.columns)} columns; the file was cut short or edited"
        cells.require(cells.widths == len(self.columns), f"{message}, so make it again")
        return cells

    def __iter__(self) -> Iterator[Cells]:
        return map(self.split, self.lines())

    def text(self, cells: Cells, name: str) -> pa.Array:
        """A column of text, empty if the table lacks it."""
        return unguarded(cells.raw(self.columns.index(name) if name in self.columns else len(self.columns)))

    def numbers(self, cells: Cells, name: str, *, optional: bool = False) -> Array:
        return cells.numbers(self.columns.index(name), name, optional=optional)

    def equals(self, cells: Cells, name: str, value: str) -> Array:
        return to_numpy(pc.equal(self.text(cells, name), value))


def header_of(file: TextFile) -> dict[str, str]:
    """The `# key: value` lines of one of our tables; nothing for another file."""
    if file.first_line.startswith(SUMMARY_START) and "run" in (columns := file.head[0].split("\t")):
        cells = "".join(file.head[1:2]).split("\t")
        if len(cells) < len(columns):
            raise InputError("is cut short in its first row; copy or make it again", file.path)
        run, *stated = cells[columns.index("run")].strip('"').split(" ")
        return {"format": f"summary {FORMAT_VERSION}", "run": run, **dict(own.partition("=")[::2] for own in stated)}
    if not file.first_line.startswith("# esgpfp "):
        return {}
    comments = (re.fullmatch(r"# ([\w-]+): (.*?)\s*", line) for line in file.head[: _header(file)[0]])
    return {match[1]: match[2] for match in comments if match}


def table_kind(file: TextFile) -> str | None:
    """Such as "hits" or "predictions"; None for another program's file."""
    return header_of(file).get("format", "").partition(" ")[0] or None


def columns_of(file: TextFile) -> list[str]:
    return _header(file)[1]


def _header(file: TextFile) -> tuple[int, list[str]]:
    for number, line in enumerate(file.head, 1):
        if line.strip() and not line.startswith("#"):
            return number, line.split("\t")
    return len(file.head), []
