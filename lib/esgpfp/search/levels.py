"""From an engine's alignments with distinct sequences to ranked hits on proteins, level by level."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, matrix, one_hot, rank_in_run, slices, values_at
from esgpfp.core.hits import ALIGNMENT_COLUMNS, Hits, first, ranked, searchable
from esgpfp.core.reference import Reference
from esgpfp.registry import ENGINES, load
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import progress
from esgpfp.search.engine import NEIGHBORS, Engine, Request
from esgpfp.search.repeats import Repeats
from esgpfp.settings import Resources, SearchSettings

# Level 1 keeps this many hits with experimental annotations, even where other hits crowd them out.
EXPERIMENTAL_HITS = 20
# The engine's order is only roughly that of the E-values, so deeper searches align a few more than they keep.
SPARE_TARGETS = 10
STORED_NEIGHBORS = SearchSettings().hits_per_level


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
        self, batches: Iterable[dict[str, str]], settings: SearchSettings, repeats: Repeats
    ) -> Iterator[Hits]:
        """Hits for each batch of ids and sequences."""
        reference = self.reference
        tested = np.diff(reference.annotations.experimental.indptr) > 0
        favored = reference.entries @ tested if tested.any() else None
        entries = np.diff(reference.entries.indptr)
        request = Request(settings.first_level_hits, settings.sensitivity, favored, EXPERIMENTAL_HITS + 1, entries)
        # One more of each, in case it is the query's own entry. No list at any level has an entry past these.
        most = max(settings.first_level_hits, STORED_NEIGHBORS) + 1
        leading = self._leading_entries(most, tested, EXPERIMENTAL_HITS + 1)
        telling = leading + self._first_to_show_a_term()
        for ids, sequences in ((list(batch), list(batch.values())) for batch in batches):
            same = one_hot(reference.find_sequences(sequences), len(reference.sequences))
            nobody = Matrix((len(ids), len(reference)), dtype=bool)
            identical = nobody if settings.exclude_self else same @ telling
            excluded = same @ leading + reference.named_entries(ids) if settings.exclude_self else nobody
            rows = self._on_proteins(repeats.alignments(sequences, lambda new: self._align(new, request)), leading)
            rows = rows[~values_at(excluded, rows["query"].to_numpy(), rows["subject"].to_numpy())]
            rows = _kept_at_first_level(rows, settings.first_level_hits, tested)
            lengths = np.array([len(sequence) for sequence in sequences])
            yield Hits(ids, list(sequences), rows.assign(query_length=lengths[rows["query"]]), identical, excluded)

    def search_entries(self, proteins: Array, settings: SearchSettings, batch_size: int) -> Iterator[Hits]:
        """`first_level` for some of the reference's own proteins."""
        ids = self.reference.proteins.take(proteins).to_pylist()
        sequences = self.reference.sequences.take(self.reference.sequence_of[proteins]).to_pylist()
        batches = (dict(zip(ids[part], sequences[part], strict=True)) for part in slices(len(ids), batch_size))
        return self.first_level(batches, settings, Repeats(sequences))

    def own_hits(self, sequences: Array, number: int) -> pd.DataFrame:
        """The ranked hits of some of the reference's distinct sequences; `query` is a position among them."""
        request = Request(max(number, STORED_NEIGHBORS) + SPARE_TARGETS, NEIGHBORS)
        queries = self.reference.sequences.take(sequences).to_pylist()
        return first(self._on_proteins(self._align(queries, request), self._leading_entries(number)), number)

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
        if not len(numbers):
            return pd.DataFrame(columns=list(types)).astype(types)
        rows = self.engine.search([sequences[number] for number in numbers.tolist()], self.reference, request)
        return rows[list(types)].assign(query=numbers[rows["query"]])

    def _leading_entries(self, most: int, favored: Array | None = None, most_favored: int = 0) -> Matrix:
        """Distinct sequence x protein: the entries that can be kept. Thousands may be tied, in id order."""
        entries = self.reference.entries.sorted_indices()
        sequence = entry_rows(entries)
        keep = rank_in_run(sequence) < most
        if favored is not None:
            own = np.flatnonzero(favored[entries.indices])
            keep[own[rank_in_run(sequence[own]) < most_favored]] = True
        return keep_entries(entries, keep)

    def _first_to_show_a_term(self) -> Matrix:
        """Distinct sequence x protein: entries that together have all that experiments showed of each sequence."""
        shown, sequence_of = self.reference.annotations.experimental, self.reference.sequence_of
        protein = entry_rows(shown)
        pairs = sequence_of[protein].astype(np.int64) * shown.shape[1] + shown.indices
        protein = protein[np.unique(pairs, return_index=True)[1]]
        return matrix(sequence_of[protein], protein, True, self.reference.entries.shape)

    def _on_proteins(self, rows: pd.DataFrame, leading: Matrix) -> pd.DataFrame:
        entries = leading[rows["target"].to_numpy()]
        rows = rows.drop(columns="target").iloc[entry_rows(entries)]
        return ranked(rows.assign(subject=entries.indices, subject_length=self.reference.lengths[entries.indices]))


def _release(version: str) -> set[str]:
    """What names a release: its number and its commit. MMseqs2 14 is `14-7e284+ds-1`, `14.7e284` or `7e28409...`."""
    parts = re.match(r"([0-9a-f]{5})[0-9a-f]{35}|(\d+)[.-]([0-9a-f]{5})|(\d+(?:\.\d+)*)", version)
    return set(filter(None, parts.groups())) if parts else {version}


def _repeat_lists(rows: pd.DataFrame, lists: Array, owners: Array) -> pd.DataFrame:
    """For each owner, a copy of the rows whose `query` is its list. The rows are sorted by `query`."""
    starts, stops = (np.searchsorted(rows["query"].to_numpy(), lists, side) for side in ("left", "right"))
    copy = np.repeat(np.arange(len(lists)), stops - starts)
    return rows.iloc[starts[copy] + rank_in_run(copy)].assign(query=owners[copy])


def _kept_at_first_level(rows: pd.DataFrame, number: int, tested: Array) -> pd.DataFrame:
    query = rows["query"].to_numpy()
    usual, experimental = np.zeros((2, len(rows)), bool)
    for kept, eligible, most in (
        (usual, ~rows["extra"].to_numpy(), number),
        (experimental, tested[rows["subject"]], EXPERIMENTAL_HITS),
    ):
        kept[eligible] = rank_in_run(query[eligible]) < most
    return rows.assign(extra=~usual)[usual | experimental]
