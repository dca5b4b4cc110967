"""The hits file: level 1 for each query in input order, then the deeper levels."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.arrays import Array, Matrix, matrix, positions, run_starts, strings, to_lists, to_numpy
from esgpfp.errors import InputError, UsageError
from esgpfp.formats.cells import Cells
from esgpfp.formats.table import Facts, Table, guarded, joined, option_facts
from esgpfp.formats.text import Lines, TextFile
from esgpfp.hits import ALIGNMENT_COLUMNS, MIN_EVALUE, Graph, Hits, Search
from esgpfp.reference import Reference
from esgpfp.settings import SearchSettings

NUMBERS = (*ALIGNMENT_COLUMNS, "query_length", "subject_length")
REQUIRED = ("level", "query", "subject", *NUMBERS)
# The last three describe the query, and are filled on its first row only.
COLUMNS = (*REQUIRED, "index", "identical", "excluded", "sequence")
INDEXES = ("all", "experimental")
_UNKNOWN_SUBJECT = "the reference has no protein {}; search against this reference again"


def search_facts(search: Search) -> Facts:
    engine = f"{search.engine} {search.engine_version}"
    return {"engine": engine, **option_facts(search.settings), "stored-neighbors": search.stored_neighbors}


def first_level_text(hits: Hits, reference: Reference) -> bytes:
    lengths = np.array([len(sequence or "") for sequence in hits.sequences])
    missed = np.setdiff1d(np.arange(len(hits)), hits.rows["query"])
    rows = pd.concat([hits.rows, pd.DataFrame({"query": missed})]) if len(missed) else hits.rows
    rows = rows.sort_values("query", kind="stable")
    query = rows["query"].to_numpy()
    first_rows = pa.array(query, mask=~run_starts(query))
    about_query = [_names(hits.identical, reference), _names(hits.excluded, reference), strings(hits.sequences)]
    names = guarded(hits.queries).take(query)
    columns = _alignment_columns(1, names, rows.assign(query_length=lengths[query]), reference)
    return joined([*columns, *(column.take(first_rows) for column in about_query)])


def deeper_level_text(level: int, rows: pd.DataFrame, reference: Reference) -> bytes:
    queries = guarded(reference.proteins.take(rows["query"].to_numpy()))
    return joined([*_alignment_columns(level, queries, rows, reference), *[pa.repeat("", len(rows))] * 3])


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

    def __init__(self, file: TextFile, reference: Reference):
        super().__init__(file, "hits", REQUIRED)
        self.require_reference(reference)
        self.reference = reference
        self.search = self._search()

    def _search(self) -> Search:
        facts, default = self.facts, SearchSettings()
        try:
            settings = SearchSettings(
                levels=int(facts.get("levels", default.levels)),
                hits_per_level=int(facts.get("hits-per-level", default.hits_per_level)),
                max_hits=int(facts.get("max-hits", default.max_hits)),
                sensitivity=facts.get("sensitivity", default.sensitivity),
                exclude_self=facts.get("exclude-self") == "yes",
            )
        except (ValueError, UsageError) as error:
            raise InputError(f"the '#' lines are damaged ({error}); search again", self.path) from error
        engine, _, version = facts.get("engine", "imported").partition(" ")
        return Search(settings, engine, version, facts.get("stored-neighbors") == "yes")

    def graph(self) -> Graph:
        owners, subjects, evalues = [], [], []
        for lines in self.lines():
            cells = self.split(lines.where(~lines.starting("1\t")))
            cells = cells.where(~self.equals(cells, "subject", ""))
            owners.append(self._proteins(cells, "query"))
            subjects.append(self._proteins(cells, "subject"))
            evalues.append(self._evalues(cells))
        owner, subject, evalue = (np.concatenate(parts) for parts in (owners, subjects, evalues))
        return Graph.from_rows(owner, subject, evalue, len(self.reference))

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
        known = sequences.to_pylist() if "sequence" in self.columns else [None] * len(queries)
        return Hits(queries, known, rows, self._entries(heads, "identical"), self._entries(heads, "excluded"))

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
