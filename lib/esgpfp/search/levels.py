"""From an engine's alignments with distinct sequences to ranked hits on proteins, level by level."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from esgpfp.core.arrays import (
    Array,
    Matrix,
    entry_rows,
    first_where,
    keep_entries,
    matrix,
    rank_in_run,
    slices,
    values_at,
)
from esgpfp.core.hits import (
    ALIGNMENT_COLUMNS,
    MEDIUM_HITS,
    SHORT_HITS,
    SIGNIFICANT_EVALUE,
    HitList,
    Hits,
    first,
    ranked,
    searchable,
)
from esgpfp.core.reference import Reference
from esgpfp.registry import ENGINES, load
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import progress
from esgpfp.search.engine import NEIGHBORS, SHORT_COPIES, SHORT_TESTED, SPARE_TARGETS, Engine, Hides, Request
from esgpfp.search.repeats import Repeats
from esgpfp.settings import Resources, SearchSettings

# Level 1 keeps this many hits with experimental annotations, even where other hits crowd them out.
EXPERIMENTAL_HITS = 20
STORED_NEIGHBORS = SearchSettings().hits_per_level


def lists_for(reference: Reference, settings: SearchSettings, wanted: HitList) -> HitList | None:
    """With the short list, which tells the organism. None if the engine or the settings allow only one list."""
    usual = settings.max_hits == SearchSettings.max_hits and settings.hits_per_level <= MEDIUM_HITS
    engine = load(ENGINES, reference.manifest["engine"]["name"])
    return wanted | HitList.SHORT if usual and engine.keeps_lists(reference, settings.sensitivity) else None


class Searcher:
    """A reference with its engine."""

    def __init__(self, reference: Reference, resources: Resources):
        self.reference = reference
        built_with = reference.manifest["engine"]
        self.name: str = built_with["name"]
        self.engine: Engine = load(ENGINES, self.name)(resources)
        self.version = self.engine.version()
        if _release(self.version).isdisjoint(_release(built_with["version"])) and reference.bundle.names("index"):
            raise InputError(
                f"its index was made by {self.name} {built_with['version']}, but {self.version} is installed; "
                "index it again with `esgpfp build --from`",
                reference.folder,
            )
        reference.bundle.index()  # refuses a damaged one
        self.engine.require_memory(reference)

    def first_level(
        self,
        queries: dict[str, str],
        settings: SearchSettings,
        wanted: HitList,
        repeats: Repeats | None = None,
        hides: Hides | None = None,
    ) -> Hits:
        """Hits for a batch of ids and sequences: the next one of the file, if `repeats` has counted that."""
        reference, ids, sequences = self.reference, list(queries), list(queries.values())
        request = Request(
            *(settings.first_level_hits, settings.sensitivity, reference.once(_tested_sequences)),
            *(EXPERIMENTAL_HITS + 1, np.diff(reference.entries.indptr), lists_for(reference, settings, wanted)),
            hides or (self._is_own_sequence if settings.exclude_self else None),
        )
        # One more of each, in case it is the query's own entry. No list at any level has an entry past these.
        most = max(settings.first_level_hits, STORED_NEIGHBORS) + 1, EXPERIMENTAL_HITS + 1
        same, nobody = reference.identical_entries(sequences), Matrix((len(ids), len(reference)), dtype=bool)
        identical = nobody if settings.exclude_self else self._leading(same, *most) + self._first_to_show_a_term(same)
        excluded = self._leading(same, *most) + reference.named_entries(ids) if settings.exclude_self else nobody
        aligned = (repeats or Repeats(sequences)).alignments(sequences, lambda new: self._align(new, request))
        rows = self._on_proteins(aligned, *most)
        rows = rows[~values_at(excluded, rows["query"].to_numpy(), rows["subject"].to_numpy())]
        rows = _kept_at_first_level(rows, settings.first_level_hits, reference)
        lengths = np.array([len(sequence) for sequence in sequences])
        return Hits(ids, list(sequences), rows.assign(query_length=lengths[rows["query"]]), identical, excluded)

    def search_entries(
        self, proteins: Array, settings: SearchSettings, wanted: HitList, hides: Hides | None = None
    ) -> Hits:
        """One list of hits for some of the reference's own proteins."""
        ids = self.reference.proteins.take(proteins).to_pylist()
        sequences = self.reference.sequences.take(self.reference.sequence_of[proteins]).to_pylist()
        return self.first_level(dict(zip(ids, sequences, strict=True)), settings, wanted, hides=hides).on(wanted)

    def own_hits(self, sequences: Array, number: int) -> pd.DataFrame:
        """The ranked hits of some of the reference's distinct sequences; `query` is a position among them."""
        request = Request(max(number, STORED_NEIGHBORS) + SPARE_TARGETS, NEIGHBORS)
        queries = self.reference.sequences.take(sequences).to_pylist()
        return first(self._on_proteins(self._align(queries, request), number), number)

    def deeper_levels(self, reached: Array, settings: SearchSettings) -> Iterator[tuple[int, pd.DataFrame]]:
        """The hits of the proteins that level 1 reached, then of those that these reach, and so on."""
        reference = self.reference
        listed = np.zeros(len(reference), bool)
        reached = reached.copy()
        for level in range(2, settings.levels + 1):
            new = reached & ~listed
            listed |= new
            sequences = np.unique(reference.sequence_of[new])
            with progress(f"Searching level {level}", len(sequences)) as advance:
                for part in slices(len(sequences), self.engine.batch_size * 4):
                    owners = reference.entries[sequences[part]]
                    wanted = new[owners.indices]
                    rows = self.own_hits(sequences[part], settings.hits_per_level)
                    rows = _repeat_lists(rows, entry_rows(owners)[wanted], owners.indices[wanted])
                    reached[rows["subject"]] = True
                    yield level, rows.assign(query_length=reference.lengths[rows["query"]])
                    advance(part.stop - part.start)

    def _align(self, sequences: Sequence[str], request: Request) -> pd.DataFrame:
        numbers = np.flatnonzero([searchable(sequence) for sequence in sequences])
        types = {"query": int, "target": int, "extra": bool, **dict.fromkeys(ALIGNMENT_COLUMNS, float)}
        types |= {} if request.lists is None else {"lists": int}
        if not len(numbers):
            return pd.DataFrame(columns=list(types)).astype(types)
        rows = self.engine.search([sequences[number] for number in numbers.tolist()], self.reference, request)
        return rows[list(types)].assign(query=numbers[rows["query"]])

    def _is_own_sequence(self, sequences: Sequence[str], query: Array, target: Array) -> Array:
        return self.reference.find_sequences(sequences)[query] == target

    def _leading(self, entries: Matrix, most: int, most_tested: int = 0) -> Matrix:
        """Of each row's entries, which share a sequence, those that can be kept. Thousands may be tied, in id order."""
        entries = entries.sorted_indices()
        row, tested = entry_rows(entries), self.reference.once(_tested)[entries.indices]
        return keep_entries(entries, (rank_in_run(row) < most) | first_where(tested, row, most_tested))

    def _first_to_show_a_term(self, entries: Matrix) -> Matrix:
        """Of each row's entries, some that together have all that experiments showed of any."""
        entries = entries.sorted_indices()
        shown, row = self.reference.annotations.experimental[entries.indices], entry_rows(entries)
        pairs = row[entry_rows(shown)].astype(np.int64) * shown.shape[1] + shown.indices
        first_with = entry_rows(shown)[np.unique(pairs, return_index=True)[1]]
        return matrix(row[first_with], entries.indices[first_with], True, entries.shape)

    def _on_proteins(self, rows: pd.DataFrame, most: int, most_tested: int = 0) -> pd.DataFrame:
        targets, target = np.unique(rows["target"].to_numpy(), return_inverse=True)
        entries = self._leading(self.reference.entries[targets], most, most_tested)[target]
        rows = rows.drop(columns="target").iloc[entry_rows(entries)]
        return ranked(rows.assign(subject=entries.indices, subject_length=self.reference.lengths[entries.indices]))


def _tested(reference: Reference) -> Array:
    """Whether each protein has an experimental annotation."""
    return np.diff(reference.annotations.experimental.indptr) > 0


def _tested_sequences(reference: Reference) -> Array | None:
    return reference.entries @ tested if (tested := reference.once(_tested)).any() else None


def _release(version: str) -> set[str]:
    """What names a release: its number and its commit. MMseqs2 14 is `14-7e284+ds-1`, `14.7e284` or `7e28409...`."""
    parts = re.match(r"([0-9a-f]{5})[0-9a-f]{35}|(\d+)[.-]([0-9a-f]{5})|(\d+(?:\.\d+)*)", version)
    return set(filter(None, parts.groups())) if parts else {version}


def _repeat_lists(rows: pd.DataFrame, lists: Array, owners: Array) -> pd.DataFrame:
    """For each owner, a copy of the rows whose `query` is its list. The rows are sorted by `query`."""
    starts, stops = (np.searchsorted(rows["query"].to_numpy(), lists, side) for side in ("left", "right"))
    copy = np.repeat(np.arange(len(lists)), stops - starts)
    return rows.iloc[starts[copy] + rank_in_run(copy)].assign(query=owners[copy])


def _kept_at_first_level(rows: pd.DataFrame, number: int, reference: Reference) -> pd.DataFrame:
    """From each list's candidates to its hits."""
    query, tested = rows["query"].to_numpy(), reference.once(_tested)[rows["subject"].to_numpy()]
    lists = rows["lists"].to_numpy() if "lists" in rows else np.full(len(rows), HitList.LONG)
    short, medium, long = (lists & own > 0 for own in HitList)
    usual = first_where(long & ~rows["extra"].to_numpy(), query, number)
    extra = first_where(long & tested, query, EXPERIMENTAL_HITS) & ~usual
    if "lists" not in rows:
        return rows.assign(extra=extra)[usual | extra]
    kept = _short_list(rows, short, tested, reference), first_where(medium, query, MEDIUM_HITS), usual | extra
    lists = np.column_stack(kept) @ np.array(list(HitList))
    return rows.assign(extra=extra, lists=lists)[lists > 0]


def _short_list(rows: pd.DataFrame, aligned: Array, tested: Array, reference: Reference) -> Array:
    """Where no hit is significant, the best one stays to show that."""
    query, significant = rows["query"].to_numpy(), aligned & (rows["evalue"].to_numpy() <= SIGNIFICANT_EVALUE)
    sequence = reference.sequence_of[rows["subject"].to_numpy()]
    copy = pd.Series(significant).groupby([query, sequence]).cumsum().to_numpy()
    usual = first_where(significant & (copy <= SHORT_COPIES), query, SHORT_HITS - SHORT_TESTED)
    return usual | first_where(significant & tested, query, SHORT_TESTED) | first_where(aligned, query, 1)
