"""Which columns of a table hold proteins, GO terms and scores: by its format, its header, or its only reading."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import positions
from esgpfp.core.identifiers import accessions
from esgpfp.formats.cells import MISSING, WHITESPACE, content, split_line
from esgpfp.formats.go_ids import GO_ID, LISTS_TERMS, scored_ids_in
from esgpfp.formats.known_tables import CAFA, KnownTable, by_header, by_signature
from esgpfp.formats.sheet import DELIMITERS, GENE_NAMES, HEADER_LINES, PROTEIN_NAMES, TAXON_NAMES, Sheet
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError

COMMENTS = ("#", "!", '"!')
_ASPECT = "(molecular_?function|biological_?process|cellular_?component|(mf|bp|cc)o?)"
NAMES = {
    "protein": f"{PROTEIN_NAMES} {GENE_NAMES} (protein|transcript|gene)stableidversion",
    "term": rf"(go|term)(term|id|acc|accession|annotation|s|list|\d)* geneontology.* (go)?{_ASPECT}(go|term|id|s)* "
    "interprogoids",
    "score": r"score .*score .*prob(ability)? .*conf(idence)? .*ppv",
    "evidence": "(go)?(term)?evidence(code)? code eco(id)?",
    "taxon": TAXON_NAMES,
    "qualifier": "qualifiers? relation negation not",
    "date": "date",
}
# Numbers under these names are not scores.
_NOT_SCORES = r".*(length|start|stop|end|mass|count|rank|depth|year|version|id)"
# What a column with no known name may hold.
NUMERIC = r"(?i)^([-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)? ?%?|nan|-?inf)$"
NEGATION = r"(?i)^not($|\|)"
_CODES = "EXP|I(DA|PI|MP|GI|EP|SS|SO|SA|SM|GC|BA|BD|KR|RD|EA|C)|H(TP|DA|MP|GI|EP)|[TN]AS|RCA|ND|ECO"
_RELATIONS = r"enables|involved_in|located_in|part_of|is_active_in|contributes_to|colocalizes_with|acts_upstream\w*"
_KINDS = {
    "evidence": rf"(?i)({_CODES})(:.*)?$",
    "qualifier": rf"{NEGATION}|({_RELATIONS})$",
    "taxon": r"(?i)(NCBI)?taxon:",
    "date": r"(19|20)\d\d-?[01]\d-?[0-3]\d$",
}
_SAMPLED_ROWS = 300


@dataclass(frozen=True, eq=False)
class Layout:
    """What the first rows suggest. `TermTable` holds every row to it."""

    sheet: Sheet
    known: KnownTable | None
    terms: list[int]  # the columns that hold GO ids
    columns: dict[str, int]  # the others, by role
    example: Sequence[str]  # a row, for messages
    more_terms: bool  # whether columns with no name may list terms too
    score_settled: bool  # whether the format or the user has said which numbers are scores, if any
    scores_in_cells: bool

    @property
    def has_scores(self) -> bool:
        return "score" in self.columns or self.scores_in_cells

    def __str__(self) -> str:
        places = {"protein": [self.columns["protein"]], "terms": self.terms}
        places |= {role: [self.columns[role]] for role in ("score", "evidence") if role in self.columns}
        labels = {role: self.sheet.label(own[0]) + " and others" * (len(own) > 1) for role, own in places.items()}
        found = ", ".join(f"{role} in {label}" for role, label in labels.items())
        return f"{self.known.name}, with {found}" if self.known else f"a table with {found}"


def find_layout(file: TextFile, wanted: str, proteins: pa.Array | None) -> Layout:
    """`proteins` are those that the table should name, which tells between its columns of ids."""
    file.require_table(wanted)
    lines = content(file.first_block, *COMMENTS).text
    with_ids = lines.filter(pc.match_substring_regex(lines, GO_ID))
    sampled = with_ids if len(with_ids) else lines
    sample = sampled.take(np.unique(np.linspace(0, len(sampled) - 1, _SAMPLED_ROWS * bool(len(sampled)), dtype=int)))
    sheet, known = _recognised(file, sample.to_pylist(), lines[:2].to_pylist(), has_ids=len(with_ids) > 0)
    rows = [row for row in (split_line(line, sheet.delimiter) for line in sample.to_pylist()) if len(row) > 1]
    if not (known or sheet.titles or (len(with_ids) and rows)):
        raise file.wrong_kind(wanted)
    if not (known or sheet.titles):
        _refuse_matrix(sheet, rows, lines[1:2].to_pylist())
        sheet = _with_unknown_header(sheet, rows)
    return _Sample(sheet.with_row_names() if _has_row_names(sheet, rows) else sheet, known, rows).layout(proteins)


def may_be_score(place: int, sheet: Sheet, known: KnownTable | None) -> bool:
    """Whether the column's name, if it has one, leaves that open."""
    if place >= len(sheet.names):
        return True
    name = sheet.names[place]
    if not name:
        return place > 0  # the first is a row number
    return not (re.fullmatch(_NOT_SCORES, name) or (known and re.fullmatch(known.not_scores, name)))


def _recognised(
    file: TextFile, sample: list[str], first_rows: list[str], *, has_ids: bool
) -> tuple[Sheet, KnownTable | None]:
    delimiter = Counter(map(_delimiter, sample)).most_common(1)[0][0] if sample else "\t"
    telling = [file.first_line, *("\t".join(split_line(line, delimiter)) for line in (*first_rows, *sample[:1]))]
    if known := by_signature(telling, sample):
        return Sheet(file, WHITESPACE if known is CAFA else delimiter if has_ids else "\t"), known
    above = ((number, line) for number, line in enumerate(file.head[:HEADER_LINES], 1) if not re.search(GO_ID, line))
    delimiters = DELIMITERS if not has_ids else [delimiter] if delimiter in "\t|" else [delimiter, *DELIMITERS[1:3]]
    sheet = Sheet.headed(file, NAMES, above, delimiters)
    return (sheet, by_header(sheet)) if sheet else (Sheet(file, delimiter), None)


def _refuse_matrix(sheet: Sheet, rows: list[list[str]], second_line: list[str]) -> None:
    below = [cell for line in second_line for cell in split_line(line, sheet.delimiter)[1:]]
    if len(rows) == 1 and len(below) > 1 and all(re.match(NUMERIC, cell) for cell in below):
        problem = "has GO ids as the names of its columns; give a row for each protein and term"
        raise InputError(problem, sheet.file.path)


def _with_unknown_header(sheet: Sheet, rows: list[list[str]]) -> Sheet:
    """A line of words above the first term, as wide as the rows, is a header even if we know none of its names."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for number, line in enumerate(takewhile(lambda line: not re.search(GO_ID, line), sheet.file.head), 1):
        cells = split_line(line, sheet.delimiter)
        is_words = not any(cell in MISSING or re.match(NUMERIC, cell) for cell in cells[1:])
        if len(cells) == width and is_words and not line.startswith(COMMENTS):
            return replace(sheet, header_line=number, titles=cells)
    return sheet


def _has_row_names(sheet: Sheet, rows: list[list[str]]) -> bool:
    """Whether the rows are one cell wider than the header, and their terms one column further."""

    def has_ids(step: int) -> bool:
        return any(re.search(GO_ID, row[place + step]) for place in sheet.named(NAMES["term"]) for row in rows)

    return all(len(row) == len(sheet.titles) + 1 for row in rows) and has_ids(1) and not has_ids(0)


def _delimiter(line: str) -> str:
    """The one that sets the first GO id apart from the protein."""
    if "\t" in line:
        return "\t"
    before, *rest = re.split(GO_ID, line, maxsplit=1)
    around = re.sub(r'"[^"]*("|$)', "", before) if before.strip(' "') else "".join(rest[1:])
    return next((mark for mark in ";," if mark in around), "|" if around.endswith("|") else WHITESPACE)


class _Sample:
    """Some rows with terms, and the roles that their columns have been given so far."""

    def __init__(self, sheet: Sheet, known: KnownTable | None, rows: list[list[str]]):
        self.sheet, self.known, self.rows = sheet, known, rows
        self.example, self.names = max(rows, key=len, default=[]), {**NAMES, **(known.names if known else {})}
        self.width = max(len(self.example), len(sheet.titles))
        self.given = sheet.given(NAMES, self.width)
        self.roles = {role: [place] for role, place in known.places.items()} if known else {}
        self.roles |= self.given

    def layout(self, proteins: pa.Array | None) -> Layout:
        known, roles = self.known, self.roles
        if not (known and known.places):
            roles["term"] = roles.get("term") or self._terms()
            for role in (role for role in _KINDS if role not in roles):
                roles[role] = (self._named(role) or [place for place in self._holding(_KINDS[role]) if place])[:1]
            roles["protein"] = roles.get("protein") or self._protein(proteins)
            if "taxon" not in self.given and not roles["taxon"]:
                roles["taxon"] = self._taxon_by_place()
            if "score" not in roles:
                roles["score"] = self._score()
            self._require_one_term_a_row()
        if not (roles["protein"] and roles["term"]):
            raise self.sheet.refusal("a protein and a term are needed", "protein=N,term=N", self.example)
        settled = bool(known and known.places) or "score" in self.given
        cells = (cell for place in roles["term"] for cell in self._cells(place))
        in_cells = not settled and any(score is not None for cell in cells for _, score in scored_ids_in(cell))
        return Layout(
            *(self.sheet, known, roles["term"]),
            columns={role: places[0] for role, places in roles.items() if places and role != "term"},
            example=self.example,
            more_terms="term" not in self.given and not (known and known.places),
            score_settled=settled,
            scores_in_cells=in_cells,
        )

    def _require_one_term_a_row(self) -> None:
        """A score belongs to one term. So does an evidence code, and an id beside it may be its With/From."""
        filled = [place for place in self.roles["term"] if any(re.search(GO_ID, own) for own in self._cells(place))]
        tied = self.roles["score"] or (not self.sheet.titles and (self.roles["evidence"] or self.roles["qualifier"]))
        if len(filled) > 1 and tied and "term" not in self.given:
            raise self.sheet.refusal("more than one column holds GO ids", "term=N", self.example)

    def _cells(self, place: int) -> list[str]:
        return [row[place] for row in self.rows if place < len(row) and row[place]]

    def _free(self) -> list[int]:
        taken = {place for places in self.roles.values() for place in places}
        return [place for place in range(self.width) if place not in taken]

    def _named(self, role: str) -> list[int]:
        free = self._free()
        return [place for place in self.sheet.named(self.names[role]) if place in free]

    def _holding(self, pattern: str) -> list[int]:
        """The free columns in which most values are of this kind."""

        def holds(place: int) -> bool:
            fits = [bool(re.match(pattern, cell)) for cell in self._cells(place) if cell not in MISSING]
            return 2 * sum(fits) > len(fits) if fits else any(re.match(pattern, own) for own in self._cells(place))

        return list(filter(holds, self._free()))

    def _terms(self) -> list[int]:
        def having(pattern: str) -> list[int]:
            return [place for place in self._free() if any(re.search(pattern, cell) for cell in self._cells(place))]

        counts = set(self._holding(NUMERIC)) - set(having(r"^\d{7}$")) - set(self.sheet.named("goid"))
        named = [place for place in self._named("term") if place not in counts]
        with_ids = having(LISTS_TERMS) or having(GO_ID)
        if named and (self.known or not with_ids or set(named) & set(having(GO_ID))):
            return sorted(named)
        titled = [place for place in with_ids if any(self.sheet.titles[place : place + 1])]
        if not with_ids or len(titled) > 1:
            raise self.sheet.refusal("cannot tell which columns hold the terms", "term=N,term=N", self.example)
        return with_ids

    def _protein(self, proteins: pa.Array | None) -> list[int]:
        def matches(place: int) -> bool:
            return proteins is not None and bool((positions(accessions(self._cells(place)), proteins) >= 0).any())

        named = [place for place in self._named("protein") if self._cells(place) or not self.rows]
        if named:
            return next(([place] for place in (*named, *self._free()[:1]) if matches(place)), named[:1])
        others = self._holding(rf"(?i)({_ASPECT}|[FPC]|\d*[.,]\d+(e-\d+)?)$")
        filled = [place for place in self._free() if self._cells(place)]
        before = [place for place in filled if place < self.roles["term"][0]]
        possible = [place for place in before or filled if place not in others] or before or filled
        # After the term, several columns of ids may all be proteins, as in a gene set.
        if len(possible) > 1 and (before or self.sheet.titles):
            possible = list(filter(matches, possible))
        if len(possible) != 1:
            raise self.sheet.refusal("cannot tell which column names the protein", "protein=N", self.example)
        return possible

    def _taxon_by_place(self) -> list[int]:
        """With no header, a taxon may follow the place of the evidence code."""
        evidence, taxon = self.roles["term"][-1] + 1, self.roles["term"][-1] + 2
        has_place = self.roles["evidence"] == [evidence] or MISSING.issuperset(self._cells(evidence))
        numbered = all(re.fullmatch(r"\d+(\.0)?", cell) or cell in MISSING for cell in self._cells(taxon))
        return [taxon] if not self.sheet.titles and has_place and numbered and taxon in self._free() else []

    def _score(self) -> list[int]:
        named = self._named("score")
        if self.known and "score" in self.known.names:
            return named[:1]
        named = [place for place in named if may_be_score(place, self.sheet, self.known)]
        if named and self.sheet.names[named[0]] == "score":
            return named[:1]
        possible = [place for place in self._holding(NUMERIC) if place in named or place >= len(self.sheet.titles)]
        if len(possible) > 1:
            raise self.sheet.refusal("cannot tell which numbers are the scores", "score=N", self.example)
        return possible
