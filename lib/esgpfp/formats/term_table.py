"""Tables of proteins and GO terms, from any program or spreadsheet: where the columns are, and the rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.formats.cells import NUMBER, WHITESPACE, Cells, content, split_line
from esgpfp.formats.table import header_of, unguarded
from esgpfp.formats.text import TextFile
from esgpfp.runtime.progress import count, log

GO_ID = re.compile(r"\bGO[:_] ?(\d+)", re.IGNORECASE)
NO_VALUE = ("", "-", "NA", "N/A", "NONE", "NULL", "NAN")

# Column names, in lower case and without punctuation. Earlier names win.
_NAMES = {
    "protein": "protein proteinid proteinaccession entry entryid accession uniprot uniprotid query queryname "
    "target targetid dbobjectid id seqid gene geneid name",
    "term": "term goid goids goterm goterms termid go gos goannotations geneontologyids geneontologygo",
    "evidence": "evidence evidencecode goevidence code",
    "taxon": "taxon taxonid taxid ncbitaxid organismid taxonomyid",
    "qualifier": "qualifier qualifiers relation",
    "date": "date",
    "score": "score probability prob confidence",
}
_UNIPROT_ASPECT_COLUMNS = re.compile("geneontology(biologicalprocess|molecularfunction|cellularcomponent)")
_INTERPROSCAN_TERMS = 13


@dataclass(frozen=True)
class Layout:
    delimiter: str
    first_row: int  # line number
    terms: list[int]  # the columns that hold GO ids
    columns: dict[str, int]  # the other columns, by role
    header: str | None = None
    sample: tuple[str, ...] = ()  # the first row of a table with no header

    @property
    def score_column(self) -> int | None:
        if self.header is not None:
            is_eggnog = "seed_" in self.header  # its `score` is an alignment's
            return None if is_eggnog else self.columns.get("score")
        after = range(self.terms[0] + 1, len(self.sample))
        numeric = (place for place in after if re.match(NUMBER, self.sample[place].replace(",", ".")))
        # A third and last column that holds no number is a bad score, to be reported as such.
        return next(numeric, after[0] if len(after) == 1 and not self.sample[-1].isupper() else None)


def find_layout(file: TextFile, wanted: str) -> Layout:
    """By the header row if there is one; otherwise the protein is first and the term is where GO ids are."""
    if file.first_line.startswith((">", "format-version", "<")):
        raise file.wrong_kind(wanted)
    for number, line in enumerate(file.head, 1):
        if GO_ID.search(line) and not line.startswith(("#", "!")):
            return _positional_layout(file, number, line)
        cells = line.split("\t")
        if len(cells) > 10 and re.fullmatch("[0-9a-f]{32}", cells[1]):  # InterProScan's checksum
            return Layout("\t", number, [_INTERPROSCAN_TERMS], {"protein": 0})
        if layout := _named_layout(number, line):
            return layout
    raise file.wrong_kind(wanted)


def _named_layout(number: int, line: str) -> Layout | None:
    for delimiter in ("\t", ";", ",", WHITESPACE):
        names = [re.sub("[^a-z]", "", cell.lower()) for cell in split_line(line, delimiter)]
        found = {
            role: next((names.index(name) for name in known.split() if name in names), None)
            for role, known in _NAMES.items()
        }
        columns = {role: place for role, place in found.items() if place is not None}
        terms = [place for place, name in enumerate(names) if _UNIPROT_ASPECT_COLUMNS.fullmatch(name)]
        if "term" in columns:
            # Beside a column of ids, one called "GO term" or "term" holds names.
            ids = [place for place, name in enumerate(names) if name in ("goid", "goids", "termid")]
            terms = ids[:1] or [columns["term"]]
            del columns["term"]
        prose = delimiter == WHITESPACE and (line.startswith(("#", "!")) or len(columns) + 1 < len(names))
        if terms and not prose and ("protein" in columns or (delimiter == "\t" and terms[0] > 0)):
            return Layout(delimiter, number + 1, terms, {"protein": 0, **columns}, line)
    return None


def _positional_layout(file: TextFile, number: int, line: str) -> Layout:
    before_term = GO_ID.split(line)[0].rstrip(' "')[-1:]
    delimiter = "\t" if "\t" in line else before_term if before_term in (",", ";") else WHITESPACE
    cells = split_line(line, delimiter)
    term = next((place for place, cell in enumerate(cells) if GO_ID.search(cell)), None)
    if term is None or len(cells) < 2:
        raise file.wrong_kind("a protein and a GO term on each line")
    titles = [text for text in file.head[: number - 1] if text.strip(" \t,;") and text[0] not in "#!"]
    if titles and not titles[0].startswith("AUTHOR"):
        log.info(f"{file.path}: skipped {count(len(titles), 'line')} above the first GO id, on line {number}")
    protein = next((place for place, cell in enumerate(cells) if cell and place != term), int(term == 0))
    return Layout(delimiter, number, [term], {"protein": protein}, sample=tuple(cells))


@dataclass(frozen=True, eq=False)
class Pairs:
    """A block of a table, with one entry for each protein and term. `row` leads back to the cells."""

    cells: Cells
    row: Array
    protein: pa.Array
    term: pa.Array  # a GO id, other text where the cell holds none, or "" for an empty cell


def read_pairs(file: TextFile, layout: Layout, skip: str | None = None) -> Iterator[Pairs]:
    """`skip` is a pattern for lines that are not rows."""
    ours = bool(header_of(file))
    comments = () if ours else ("#", "!")
    for lines in file:
        lines = content(lines.where(lines.numbers >= layout.first_row), *comments)
        if skip:
            lines = lines.where(pc.invert(pc.match_substring_regex(lines.text, skip)))
        if layout.header:  # joined files repeat it
            lines = lines.where(pc.not_equal(lines.text, layout.header))
        if not len(lines):
            continue
        cells = Cells.split(lines, layout.delimiter)
        column = layout.columns["protein"]
        protein = unguarded(cells.raw(column)) if ours else cells.text(column)
        cells.require(pc.not_equal(protein, ""), "the row names no protein; fill it in or remove the row")
        texts = [cells.raw(place) for place in layout.terms]
        row, term = _terms(pc.binary_join_element_wise(*texts, " ") if len(texts) > 1 else texts[0])
        yield Pairs(cells, row, protein.take(row), term)


def _terms(cells: pa.Array) -> tuple[Array, pa.Array]:
    """Each cell's GO ids, and the row that each came from."""
    if pc.all(pc.match_substring_regex(pc.unique(cells), r"^GO:\d+$")).as_py():
        return np.arange(len(cells)), cells
    coded = cells.dictionary_encode()
    lists = pa.array([_ids_in(cell) for cell in coded.dictionary.to_pylist()]).take(coded.indices)
    return to_numpy(pc.list_parent_indices(lists)), strings(lists.flatten())


def _ids_in(cell: str) -> list[str]:
    text = cell.strip(' "')
    return [f"GO:{digits}" for digits in GO_ID.findall(text)] or ["" if text.upper() in NO_VALUE else text]
