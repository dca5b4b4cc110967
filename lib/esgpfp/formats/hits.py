"""The hits file: level 1 for each query in input order, then the deeper levels."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, Matrix, matrix, positions, run_starts, strings, to_lists, to_numpy
from esgpfp.core.hits import (
    ALIGNMENT_COLUMNS,
    EVERY_LIST,
    MIN_EVALUE,
    Graph,
    HitList,
    Hits,
    HitSource,
    Search,
    in_scoring_batches,
)
from esgpfp.core.reference import Reference
from esgpfp.formats.cells import Cells
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.imported_hits import imported_hits
from esgpfp.formats.table import (
    Header,
    Table,
    TableWriter,
    columns_of,
    guarded,
    header_of,
    joined,
    organism_header,
    settings_header,
    stated_organism,
    stated_settings,
)
from esgpfp.formats.text import Lines, TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.settings import FilePath, SearchSettings

NUMBERS = (*ALIGNMENT_COLUMNS, "query_length", "subject_length")
REQUIRED = ("level", "query", "subject", *NUMBERS)
# The four after `index` describe the query, and are filled on its first row only.
COLUMNS = (*REQUIRED, "index", "identical", "excluded", "sequence", "description", "lists")
# The initials of each set of lists, by its flags.
_LISTS = strings(["".join(str(own.name)[0].lower() for own in HitList(flags)) for flags in range(EVERY_LIST + 1)])
ORGANISM = "inferred-organism"
INDEXES = ("all", "experimental")
_UNKNOWN_SUBJECT = "the reference has no protein {}; search against this reference again"


def search_header(search: Search) -> Header:
    how = {"queries": search.queries, "part": search.part, "engine": f"{search.engine} {search.engine_version}"}
    found = {"stored-neighbors": search.stored_neighbors, **organism_header(ORGANISM, search.organism)}
    return {**how, **settings_header(search.settings), "lists": search.lists and _LISTS[search.lists], **found}


def open_hits(opener: Callable[[], TextFile], reference: Reference, queries: FilePath | None) -> HitSource:
    """Our own table, or another program's. `queries` has the sequences, for a table that lacks them."""
    file = opener()
    if not header_of(file) and columns_of(file)[:1] != ["level"]:
        search, hits = imported_hits(file, reference, queries)
        return HitSource(search, in_scoring_batches([hits]), lambda: None)
    table = HitsTable(file, reference, queries)

    def graph() -> Graph:
        if not table.search.stored_neighbors:
            return HitsTable(opener(), reference).graph()
        if reference.neighbors is None:
            raise InputError("needs a reference with stored neighbors; give the one that was searched", file.path)
        return reference.neighbors

    return HitSource(table.search, in_scoring_batches(table.first_level()), graph)


class HitsWriter:
    def __init__(self, table: TableWriter, reference: Reference):
        self.table, self.reference = table, reference

    def first_level(self, hits: Hits) -> None:
        reference, lengths = self.reference, np.array([len(sequence or "") for sequence in hits.sequences])
        missed = np.setdiff1d(np.arange(len(hits)), hits.rows["query"])
        rows = pd.concat([hits.rows, pd.DataFrame({"query": missed})]) if len(missed) else hits.rows
        rows = rows.sort_values("query", kind="stable")
        query = rows["query"].to_numpy()
        first_rows = pa.array(query, mask=~run_starts(query))
        about_query = [_names(hits.identical, reference), _names(hits.excluded, reference), strings(hits.sequences)]
        about_query.append(guarded([hits.descriptions.get(query, "") for query in hits.queries]))
        names = guarded(hits.queries).take(query)
        columns = _alignment_columns(1, names, rows.assign(query_length=lengths[query]), reference)
        lists = _LISTS.take(rows["lists"].fillna(0).to_numpy(int) if "lists" in rows else np.zeros(len(rows), int))
        self.table.write(joined([*columns, *(column.take(first_rows) for column in about_query), lists]))

    def deeper_level(self, level: int, rows: pd.DataFrame) -> None:
        queries = guarded(self.reference.proteins.take(rows["query"].to_numpy()))
        blanks = [pa.repeat("", len(rows))] * 5
        self.table.write(joined([*_alignment_columns(level, queries, rows, self.reference), *blanks]))


def _alignment_columns(level: int, queries: pa.Array, rows: pd.DataFrame, reference: Reference) -> list[object]:
    subject = pa.array(rows["subject"], pa.int32(), from_pandas=True)
    index = pa.array(rows["extra"].astype(float), pa.int8(), from_pandas=True)
    subjects = guarded(reference.proteins.take(subject))
    numbers = [rows[name] for name in NUMBERS]
    return [pa.repeat(str(level), len(rows)), queries, subjects, *numbers, strings(INDEXES).take(index)]


def _names(entries: Matrix, reference: Reference) -> pa.Array:
    entries = entries.sorted_indices()
    return guarded(pc.binary_join(to_lists(entries, reference.proteins.take(entries.indices)), " "))


class HitsTable(Table):
    """A hits file, open for one pass: over level 1, or over the deeper levels."""

    def __init__(self, file: TextFile, reference: Reference, queries: FilePath | None = None):
        super().__init__(file, "hits", REQUIRED)
        self.require_reference(reference)
        self.reference, self.fasta = reference, None if "sequence" in self.columns else queries
        self.sequences = {own.id: own.sequence for own in read_fasta(TextFile(self.fasta))} if self.fasta else {}
        engine, _, version = self.header.get("engine", "imported").partition(" ")
        self.search = Search(
            *(stated_settings(SearchSettings, self.header, self.path), engine, version),
            stored_neighbors=self.header.get("stored-neighbors") == "yes",
            queries=self.header.get("queries"),
            part=self.header.get("part"),
            organism=stated_organism(ORGANISM, self.header),
            has_sequences="sequence" in self.columns or queries is not None,
            lists=HitList(max(_LISTS.index(self.header.get("lists", "")).as_py(), 0)) or None,
        )

    def graph(self) -> Graph:
        blocks, has_hits = [], False
        for lines in self.lines():
            first = lines.starting("1\t")
            has_hits = has_hits or not self.equals(self.split(lines.where(first)), "subject", "").all()
            cells = self.split(lines.where(~first))
            cells = cells.where(~self.equals(cells, "subject", ""))
            ends = {name: self._proteins(cells, name) for name in ("query", "subject")}
            blocks.append(pd.DataFrame({**ends, "evalue": self._evalues(cells)}))
        rows = pd.concat(blocks)
        if has_hits and rows.empty and self.search.settings.levels > 1 and "rows" not in self.header:
            raise InputError("is cut short before level 2; search again, or give --use-levels 1", self.path)
        return Graph.from_rows(rows, len(self.reference))

    def first_level(self) -> Iterator[Hits]:
        """Batches of whole queries."""
        held: Lines | None = None
        seen: set[str] = set()
        for lines in self.lines():
            lines = lines.where(lines.starting("1\t"))
            if not len(lines):
                continue
            if held is not None:
                text = pa.concat_arrays([held.text, lines.text])
                lines = Lines(self.path, text, np.append(held.numbers, lines.numbers))
            # The last query may go on in the next block.
            last = lines.starting("\t".join(lines.text[-1].as_py().split("\t")[:2]) + "\t")
            unfinished = np.logical_and.accumulate(last[::-1])[::-1]
            held = lines.where(unfinished)
            if not unfinished.all():
                yield self._batch(self.split(lines.where(~unfinished)), seen)
        if held is None:
            raise InputError("has no query; search again", self.path)
        if len(held):
            yield self._batch(self.split(held), seen)

    def _batch(self, cells: Cells, seen: set[str]) -> Hits:
        starts = run_starts(to_numpy(self.text(cells, "query").dictionary_encode().indices))
        heads = cells.where(starts)
        queries = self.text(heads, "query").to_pylist()
        for index, query in enumerate(queries):
            if query in seen:
                raise heads.lines.error(index, f"the rows of {query!r} are not together; do not sort this file")
            seen.add(query)
        sequences = self.text(heads, "sequence")
        heads.require(pc.match_substring_regex(sequences, "^[A-Z]*$"), "the sequence is damaged; search again")

        found = ~self.equals(cells, "subject", "")
        cells = cells.where(found)
        rows = pd.DataFrame(
            {
                "query": (np.cumsum(starts) - 1)[found],
                "subject": self._proteins(cells, "subject"),
                "evalue": self._evalues(cells),
                **{name: self.numbers(cells, name) for name in NUMBERS[1:]},
                "extra": self.equals(cells, "index", INDEXES[1]),
            }
        )
        if self.search.lists:
            rows["lists"] = positions(self.text(cells, "lists"), _LISTS)
            cells.require(rows["lists"].to_numpy() > 0, "the column 'lists' is damaged; search again")
        known = sequences.to_pylist() if "sequence" in self.columns else list(map(self.sequences.get, queries))
        identical = self._entries(heads, "identical")
        if self.fasta and None in known:
            raise InputError(f"lacks the query {examples([queries[known.index(None)]])} of the hits", self.fasta)
        if "identical" not in self.columns and not self.search.settings.exclude_self:
            identical = self.reference.identical_entries(known)
        descriptions = dict(zip(queries, self.text(heads, "description").to_pylist(), strict=True))
        return Hits(queries, known, rows, identical, self._entries(heads, "excluded"), descriptions)

    def _evalues(self, cells: Cells) -> Array:
        evalues = self.numbers(cells, "evalue")
        cells.require(evalues >= 0, "the E-value is negative; search again")
        return np.maximum(evalues, MIN_EVALUE)

    def _proteins(self, cells: Cells, name: str) -> Array:
        ids = self.text(cells, name)
        proteins = positions(ids, self.reference.proteins) if len(ids) else np.zeros(0, np.int32)
        cells.require(proteins >= 0, _UNKNOWN_SUBJECT, ids)
        return proteins

    def _entries(self, heads: Cells, name: str) -> Matrix:
        lists = pc.split_pattern(self.text(heads, name), " ")
        filled = to_numpy(pc.not_equal(lists.values, ""))
        query, ids = to_numpy(pc.list_parent_indices(lists))[filled], lists.values.filter(filled)
        proteins = positions(ids, self.reference.proteins) if len(ids) else np.zeros(0, np.int32)
        if (proteins < 0).any():
            bad = int(np.argmin(proteins))
            raise heads.lines.error(query[bad], _UNKNOWN_SUBJECT.format(repr(ids[bad].as_py())))
        return matrix(query, proteins, True, (len(heads), len(self.reference)))
