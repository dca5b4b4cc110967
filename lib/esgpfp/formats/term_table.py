"""The rows of a table of proteins and GO terms. Each GO id in it is used, or counted in a message."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.formats.cells import MISSING_IDS, Cells, content, present
from esgpfp.formats.go_ids import GO_ID, LISTS_TERMS, ids_in, scored_ids_in
from esgpfp.formats.known_tables import CAFA
from esgpfp.formats.table import Table, table_kind, unguarded
from esgpfp.formats.term_layout import COMMENTS, NEGATION, NUMERIC, Layout, may_be_score
from esgpfp.formats.text import Lines
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import count, log

# A number below 1, alone or in a list of numbers.
_FRACTION = r"(?i)^([\d.,;| \[]*[,;| \[])?(0,\d|0?\.\d|\d([.,]\d+)?e-\d)[\d.,;| e\]-]*$"


@dataclass(frozen=True, eq=False)
class Pairs:
    """A block of a table, with one entry for each protein and term. `row` leads back to the cells."""

    cells: Cells
    row: Array
    protein: pa.Array  # "" where the row names none
    term: pa.Array  # "" in the one entry of a row with no GO id
    score: Array  # NaN where there is none


class TermTable:
    """`scored` says that scores are wanted, so that any column of numbers may be theirs."""

    def __init__(self, layout: Layout, *, scored: bool):
        self.layout, self.sheet, self.file, self.scored = layout, layout.sheet, layout.sheet.file, scored
        kind = table_kind(self.file)
        self._ours = Table(self.file, kind, ()) if kind else None
        self._has_terms = False
        self._unused_ids: Counter[str] = Counter()  # by where they stand
        self._filled: Counter[int] = Counter()  # cells, by column that is not read
        self._numeric: Counter[int] = Counter()

    def __iter__(self) -> Iterator[Pairs]:
        if not self._ours:
            log.info(f"{self.file.path}: reading {self.layout}")
        for lines in self._ours.lines() if self._ours else self.file:
            if len(cells := self._rows(lines)):
                yield self._pairs(cells)
        self._finish()

    def _rows(self, lines: Lines) -> Cells:
        known, sheet = self.layout.known, self.sheet
        lines = content(lines)
        is_row = (lines.numbers > sheet.header_line) & ~lines.starting(*(("# ",) if self._ours else COMMENTS))
        if known and known.other_lines:
            is_row &= ~_matching(lines.text, known.other_lines)
        if sheet.header_line:  # joined files repeat it
            is_row &= to_numpy(pc.not_equal(lines.text, self.file.head[sheet.header_line - 1]))
        self._unused_ids["comments or titles"] += int(_id_counts(lines.text.filter(~is_row)).sum())
        cells = Cells.split(lines.where(is_row), sheet.delimiter)
        if known and known.width:
            article = "an" if known.name.startswith("I") else "a"
            problem = f"{article} {known.name} row needs {known.width} tab-separated columns; the file may be cut short"
            cells.require(cells.widths >= known.width, f"{problem}, so download it again")
        return cells

    def _pairs(self, cells: Cells) -> Pairs:
        layout = self.layout
        row, column, text = cells.flat()
        is_term = np.isin(column, layout.terms) | self._further_terms(cells, row, column, text)
        cell, term, score = self._terms(text, np.flatnonzero(is_term))
        has_term = np.bincount(row[cell], minlength=len(cells)) > 0
        protein = self._proteins(cells, has_term)
        self._has_terms |= bool(len(cell))

        is_read = np.isin(column, (layout.columns["protein"], layout.columns.get("score", -1))) & has_term[row]
        is_read[cell] = True
        unread = np.flatnonzero(~is_read)
        self._account_for(cells, row[unread], column[unread], text.take(unread), has_term)

        row = row[cell]
        if "score" in layout.columns:
            score = self._scores(cells, has_term)[row]
        elif not layout.score_settled and (odd := np.isnan(score) == layout.scores_in_cells).any():
            problem = "some terms have a score beside them and others do not"
            raise self._refusal(problem, "score=none", cells, row[odd][0])
        if not has_term.all():
            bare = np.flatnonzero(~has_term)
            order = np.argsort(row := np.append(row, bare), kind="stable")
            term = pa.concat_arrays([term, pa.repeat("", len(bare))]).take(order)
            row, score = row[order], np.append(score, np.full(len(bare), np.nan))[order]
        return Pairs(cells, row, protein.take(row), term, score)

    def _further_terms(self, cells: Cells, row: Array, column: Array, text: pa.Array) -> Array:
        """Which cells list terms in a column that has neither a name nor a role."""
        layout, further = self.layout, np.zeros(len(row), bool)
        titled = [place for place, title in enumerate(self.sheet.titles) if title]
        if layout.more_terms:
            unnamed = np.flatnonzero(~np.isin(column, [*titled, *layout.terms, *layout.columns.values()]))
            further[unnamed] = _matching(text.take(unnamed), LISTS_TERMS)
        if further.any() and layout.columns.keys() & {"score", "evidence", "qualifier"}:
            beside_a_term = further & _matching(cells.raw(layout.terms[0]), GO_ID)[row]
            if beside_a_term.any():
                raise self._refusal("more than one column holds GO ids", "term=N", cells, row[beside_a_term][0])
            further[:] = False
        return further

    def _terms(self, text: pa.Array, places: Array) -> tuple[Array, pa.Array, Array]:
        """For each GO id in these cells: its cell, the id, and the score beside it."""
        texts = text.take(places)
        coded = texts.dictionary_encode()
        if _matching(coded.dictionary, r"^GO:\d+$").all():
            return places, texts, np.full(len(places), np.nan)
        # PANNZER2 leaves out `GO:`, and a spreadsheet then drops the zeros.
        digits = r"\d{1,7}" if self.layout.terms == self.sheet.named("goid") else r"\d{7}"
        lists = [
            [(f"GO:{int(cell):07}", None)] if re.fullmatch(digits, cell, re.ASCII) else scored_ids_in(cell)
            for cell in present(coded.dictionary).to_pylist()
        ]
        found = pa.array(lists, pa.list_(pa.struct({"term": pa.string(), "score": pa.float64()}))).take(coded.indices)
        term, score = found.flatten().flatten()
        scores = np.full(len(term), np.nan) if self.layout.score_settled else to_numpy(score)
        return places[to_numpy(pc.list_parent_indices(found))], term, scores

    def _proteins(self, cells: Cells, has_term: Array) -> pa.Array:
        place, known = self.layout.columns["protein"], self.layout.known
        coded = cells.raw(place).dictionary_encode()
        names = unguarded(coded.dictionary) if self._ours else present(coded.dictionary, MISSING_IDS)
        below_titles = np.logical_or.accumulate(has_term) | self._has_terms
        if (misplaced := _matching(names, GO_ID)[to_numpy(coded.indices)] & below_titles).any():
            raise self._refusal("a GO id stands where the protein should", "protein=N", cells, np.argmax(misplaced))
        if known and known.database_in_id:
            names = pc.replace_substring_regex(names, "^[^:]*:", "", max_replacements=1)
        return names.take(coded.indices)

    def _scores(self, cells: Cells, has_term: Array) -> Array:
        scores = np.full(len(cells), np.nan)
        scores[has_term] = cells.where(has_term).numbers(
            self.layout.columns["score"], "score", optional=not self.scored
        )
        return scores

    def _account_for(self, cells: Cells, row: Array, column: Array, text: pa.Array, has_term: Array) -> None:
        """For the cells that give no term, protein or score."""
        layout, sheet = self.layout, self.sheet
        ids = np.bincount(column, _id_counts(text))
        for place in np.flatnonzero(ids).tolist():
            self._unused_ids[sheet.label(place)] += int(ids[place])
        if not (layout.known and layout.known.places):
            spare = np.flatnonzero(has_term[row] & ~np.isin(column, list(layout.columns.values())))
            values = present(text.take(spare))
            filled = to_numpy(pc.not_equal(values, ""))
            self._check_spare(cells, row[spare[filled]], column[spare[filled]], values.filter(filled))

    def _check_spare(self, cells: Cells, row: Array, column: Array, text: pa.Array) -> None:
        """Refuse values beside a term, in a column with no role, that would change the result. Count the numbers."""
        layout, sheet = self.layout, self.sheet
        if sheet.titles and sheet.delimiter in ",;" and (beyond := column >= len(sheet.titles)).any():
            problem = (
                f"the row has more cells than the header; put text or numbers that hold '{sheet.delimiter}' in quotes"
            )
            raise cells.lines.error(row[beyond][0], problem)
        if "qualifier" not in layout.columns and (negated := _matching(text, NEGATION)).any():
            raise self._refusal("NOT stands in a column that is not read", "qualifier=N", cells, row[negated][0])
        if not layout.score_settled:
            self._filled.update(dict(enumerate(np.bincount(column).tolist())))
            self._numeric.update(dict(enumerate(np.bincount(column[_matching(text, NUMERIC)]).tolist())))
            open_columns = [place for place in np.unique(column) if may_be_score(place, sheet, layout.known)]
            if not layout.has_scores and (small := _matching(text, _FRACTION) & np.isin(column, open_columns)).any():
                problem = f"the numbers in {sheet.label(column[small][0])} may be scores"
                raise self._refusal(problem, "score=N", cells, row[small][0])

    def _finish(self) -> None:
        layout, sheet, path = self.layout, self.sheet, self.file.path
        numeric = [place for place, number in sorted(self._numeric.items()) if 2 * number > self._filled[place]]
        if numeric := [place for place in numeric if may_be_score(place, sheet, layout.known)]:
            labels = " and ".join(map(sheet.label, numeric[:5]))
            if self.scored and not layout.has_scores:
                raise sheet.refusal(f"the numbers in {labels} may be scores", "score=N", layout.example)
            log.info(f"{path}: not using the numbers in {labels}")
        unused = +self._unused_ids
        if not self._has_terms and unused:
            problem = f"has GO ids in {next(iter(unused))}, but none in {sheet.label(layout.terms[0])}"
            raise sheet.refusal(problem, "term=N", layout.example)
        if self.scored and not (self._has_terms or self._ours or layout.known is CAFA):
            raise InputError("has no row with a GO id; check that the step before finished, and gave GO terms", path)
        for place, number in unused.items():
            log.info(f"{path}: not using {count(number, 'GO id')} in {place}")

    def _refusal(self, problem: str, wanted: str, cells: Cells, row: Any) -> InputError:
        return self.sheet.refusal(problem, wanted, cells.rows[row].as_py(), int(cells.lines.numbers[row]))


def _matching(texts: pa.Array, pattern: str) -> Array:
    return to_numpy(pc.match_substring_regex(texts, pattern))


def _id_counts(texts: pa.Array) -> Array:
    counts = np.zeros(len(texts), int)
    some = np.flatnonzero(_matching(texts, GO_ID))
    counts[some] = [len(ids_in(text)) for text in texts.take(some).to_pylist()]
    return counts
