"""Another program's or a person's table: its delimiter, its header, and which column has which role."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from esgpfp.formats.cells import WHITESPACE, split_line
from esgpfp.formats.text import TextFile
from esgpfp.runtime.columns import Column, Columns
from esgpfp.runtime.errors import InputError, UsageError, examples

DELIMITERS = ("\t", ";", ",", WHITESPACE)
# For each role, patterns for its column's name, with spaces between. Earlier ones win.
Names = Mapping[str, str]

PROTEIN_NAMES = (
    "prot(ein)?(stable)?(id|acc|accession)? entry(id)? uniprot(kb)?(id|ac|acc|accession)? acc(ession)? "
    "query(id|name)? qpid qseqid target(id)? (dbobject|geneproduct)id id seq(id|name)? sequence(id|name) "
    "transcript(stable)?(id)?"
)
GENE_NAMES = "gene(stable)?id gene ensemblgeneid locus(tag|id)? genenamesprimary genenames? (gene)?symbol"
TAXON_NAMES = "taxon (ncbi)?tax(on|onomy)?id organismid"
HEADER_LINES = 60  # a header is among the first lines
_COLUMNS_SHOWN = 20


def plain_name(title: str) -> str:
    """In lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", title.lower())


@dataclass(frozen=True, eq=False)
class Sheet:
    file: TextFile
    delimiter: str
    header_line: int = 0  # 0 if there is none
    titles: Sequence[str] = ()

    @classmethod
    def headed(
        cls, file: TextFile, names: Names, lines: Iterable[tuple[int, str]], delimiters: Iterable[str], least: int = 2
    ) -> Sheet | None:
        """With the first of these numbered lines that names the most roles as its header, if any names enough."""
        users = [own for columns in _given(file).values() for own in columns if _number(own) is None]
        patterns = [*("|".join(own.split()) for own in names.values()), *(plain_name(str(own)) for own in users)]
        best, most = None, least - 1
        for number, line in lines:
            for delimiter in delimiters:
                sheet = cls(file, delimiter, number, split_line(line.removeprefix("#"), delimiter))
                known = sum(any(re.fullmatch(pattern, name) for pattern in patterns) for name in sheet.names if name)
                is_prose = delimiter == WHITESPACE and (line.startswith(("#", "!")) or 2 * known <= len(sheet.titles))
                if known > most and len(sheet.titles) > 1 and not is_prose:
                    best, most = sheet, known
        return best

    def with_row_names(self) -> Sheet:
        """R writes each row's name or number first, with no cell for it in the header."""
        return replace(self, titles=["", *self.titles])

    @cached_property
    def names(self) -> list[str]:
        return list(map(plain_name, self.titles))

    def named(self, patterns: str) -> list[int]:
        """The columns with one of these names, the likeliest first."""
        matching = (
            place for own in patterns.split() for place, name in enumerate(self.names) if re.fullmatch(own, name)
        )
        return list(dict.fromkeys(matching))

    def given(self, roles: Collection[str], width: int) -> dict[str, list[int]]:
        """The columns that the user names, for a table with these roles."""
        given = _given(self.file)
        if unknown := [role for role in given if role not in roles]:
            raise UsageError(f"--columns: {self.file.path} has the roles {', '.join(roles)}, not {examples(unknown)}")
        if several := [role for role, columns in given.items() if len(columns) > 1 and role != "term"]:
            raise UsageError(f"--columns: give {self.file.path} one column for the {several[0]}")
        return {role: [self._place(own, width) for own in columns] for role, columns in given.items()}

    def _place(self, column: Column, width: int) -> int:
        number, width = _number(column), max(width, len(self.titles))
        if number is None and plain_name(str(column)) in self.names:
            exact = column in self.titles
            return self.titles.index(column) if exact else self.names.index(plain_name(str(column)))
        if number is None or not 1 <= number <= width:
            has = f"its columns are {self._listing(())}" if self.titles else f"it has {width}, and no header"
            raise UsageError(f"--columns: {self.file.path} has no column {column!r}; {has}")
        return number - 1

    def label(self, place: int) -> str:
        titled = place < len(self.titles) and self.titles[place]
        return f"column {examples([titled]) if titled else place + 1}"

    def option(self, roles: str) -> str:
        return "--columns " + shlex.quote(f"{self.file.path}:{roles}")

    def refusal(self, problem: str, wanted: str, row: Sequence[str] = (), line: int | None = None) -> InputError:
        """Shows the columns, by their titles or by a row, and the option that names them."""
        if "=N" not in wanted:
            return InputError(f"{problem}; mend the table, or give {self.option(wanted)}", self.file.path, line)
        optional = wanted.startswith(("score", "qualifier"))
        remedy = f"give {self.option(wanted)}, where N is {'none or ' * optional}one of: {self._listing(row)}"
        return InputError(f"{problem}; {remedy}", self.file.path, line)

    def _listing(self, row: Sequence[str]) -> str:
        cells = [*self.titles, *row[len(self.titles) :]]
        shown = (f"{number} {cell[:25]!r}" for number, cell in enumerate(cells[:_COLUMNS_SHOWN], 1))
        return ", ".join(shown) + " and more" * (len(cells) > _COLUMNS_SHOWN)


def commonest_delimiter(lines: Sequence[str]) -> str:
    """The first that most of the lines have."""
    return next((mark for mark in DELIMITERS if 2 * sum(mark in line for line in lines) > len(lines)), WHITESPACE)


def _given(file: TextFile) -> dict[str, list[Column]]:
    return file.path.roles if isinstance(file.path, Columns) else {}


def _number(column: Column) -> int | None:
    return int(column) if str(column).isdecimal() else None
