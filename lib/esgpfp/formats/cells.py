"""Lines split into cells, with errors that name the line."""

import csv
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.formats.text import Lines
from esgpfp.runtime.errors import examples

NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
WHITESPACE = " "
# What stands for no value, in any other program's or person's table. A plain word may yet be a protein's id.
MISSING_IDS = frozenset(["", "-", "--", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL"])
MISSING = MISSING_IDS | {"nan", "None", "none", "null"}
_PADDING = ' "\N{NO-BREAK SPACE}\N{ZERO WIDTH NO-BREAK SPACE}'


@dataclass(frozen=True, eq=False)
class Cells:
    lines: Lines
    rows: pa.ListArray

    @classmethod
    def split(cls, lines: Lines, delimiter: str = "\t") -> Cells:
        if delimiter == WHITESPACE:
            return cls(lines, pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines.text)))
        if delimiter != "\t" and pc.any(pc.match_substring(lines.text, '"')).as_py():
            rows = [split_line(line, delimiter) for line in lines.text.to_pylist()]
            return cls(lines, pa.array(rows, pa.list_(pa.string())))
        return cls(lines, pc.split_pattern(lines.text, delimiter))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def widths(self) -> Array:
        return np.diff(to_numpy(self.rows.offsets))

    def where(self, keep: Array) -> Cells:
        return self if keep.all() else Cells(self.lines.where(keep), self.rows.filter(keep))

    def require(self, good: Array | pa.Array, message: str, values: pa.Array | None = None) -> None:
        """Stop at the first row that is not good. `{}` in the message stands for its entry in `values`."""
        bad = np.flatnonzero(~np.asarray(good))
        if len(bad):
            shown = "" if values is None else examples([values[bad[0]].as_py()])
            raise self.lines.error(int(bad[0]), message.replace("{}", shown))

    def raw(self, column: int) -> pa.Array:
        """One column, with "" for rows that are too short."""
        places = pa.array(to_numpy(self.rows.offsets)[:-1] + column, mask=self.widths <= column)
        return self.rows.values.take(places).fill_null("")

    def text(self, column: int) -> pa.Array:
        """One column, as `present` gives it."""
        return present(self.raw(column))

    def ids(self, column: int) -> pa.Array:
        return present(self.raw(column), MISSING_IDS)

    def flat(self) -> tuple[Array, Array, pa.Array]:
        """Each cell's row, column and text."""
        widths = self.widths
        row = np.repeat(np.arange(len(self), dtype=np.int32), widths)
        starts = (widths.cumsum() - widths).astype(np.int32)
        return row, np.arange(len(row), dtype=np.int32) - starts[row], self.rows.flatten()

    def numbers(self, column: int, what: str, *, optional: bool = False) -> Array:
        """One column of numbers, with a point or a decimal comma. Missing ones are NaN if `optional`."""
        text = self.raw(column)
        try:
            values = to_numpy(text.cast(pa.float64()))
            if np.isfinite(values).all():
                return values
        except pa.ArrowInvalid:
            pass
        text = pc.replace_substring(self.text(column), ",", ".")
        valid = pc.match_substring_regex(text, NUMBER)
        allowed = pc.or_(valid, pc.equal(text, "")) if optional else valid
        values = to_numpy(pc.if_else(valid, text, None).cast(pa.float64()))
        message = f"the {what} {{}} is not a number; correct or remove the row"
        self.require(to_numpy(allowed) & ~np.isinf(values), message, self.raw(column))
        return values


def present(texts: pa.Array, missing: frozenset[str] = MISSING) -> pa.Array:
    """Without the spaces and quotes that spreadsheets add, and with "" for a missing value."""
    texts = pc.utf8_trim(texts, _PADDING)
    return pc.if_else(pc.is_in(texts, pa.array(list(missing))), "", texts)


def split_line(line: str, delimiter: str) -> list[str]:
    """One line's cells, trimmed."""
    if delimiter == WHITESPACE:
        cells = line.split()
    elif delimiter == "\t" or len(line) > csv.field_size_limit():
        cells = line.split(delimiter)
    else:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip().strip(_PADDING) for cell in cells]


def content(lines: Lines, *comments: str) -> Lines:
    """The lines that are not comments, blank, or a spreadsheet's empty row."""
    filled = to_numpy(pc.binary_length(pc.ascii_ltrim(lines.text, ' \t,;"'))) > 0
    return lines.where(filled & ~lines.starting(*comments) if comments else filled)
