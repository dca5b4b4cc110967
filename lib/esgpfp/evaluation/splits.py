"""Choosing a benchmark's targets: by a seeded hold-out, or by what was learned after a date."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, slices, values_at
from esgpfp.core.hits import SIGNIFICANT_EVALUE
from esgpfp.core.ontology import Ontology
from esgpfp.settings import BenchmarkSettings

KNOWLEDGE = ("no", "limited", "partial")
# The ESG paper's targets each have an annotated hit this good.
REQUIRED_EVALUE = 0.01
PER_SPECIES = 200
# By default no more of the proteins leave the reference than this share, or than a handful if there are few.
MAX_HELD_SHARE, HANDFUL = 0.2, 10


def hold_out(
    candidates: Array,
    sequence_of: Array,
    settings: BenchmarkSettings,
    hits_of: Callable[[Array], pd.DataFrame],
    taken: set[int],
    needed: set[int],
) -> list[int]:
    """The first candidates that meet the rules, one a sequence.

    `hits_of` gives rows of query, subject, evalue and identity, without each query's own sequence. `taken` holds
    the targets' sequences, and `needed` those that must stay because they are a target's required hit.
    """
    searches = settings.require_hit or settings.max_identity is not None
    chosen: list[int] = []
    wanted = settings.per_species or PER_SPECIES
    for part in slices(len(candidates), max(20, wanted * 5 // 4)):
        rows = hits_of(candidates[part]) if searches else None
        for protein in candidates[part]:
            if sequence_of[protein] in taken or sequence_of[protein] in needed:
                continue
            if rows is not None:
                own = rows[rows["query"] == protein]
                close = (own["evalue"] <= SIGNIFICANT_EVALUE) & (own["identity"] > (settings.max_identity or 0))
                hit = sequence_of[own["subject"][own["evalue"] < REQUIRED_EVALUE]]
                good = [sequence for sequence in hit if sequence not in taken]
                if (settings.max_identity is not None and close.any()) or (settings.require_hit and not good):
                    continue
                if settings.require_hit:
                    needed.add(good[0])
            taken.add(sequence_of[protein])
            chosen.append(protein)
            if len(chosen) == wanted:
                return chosen
    return chosen


def thinned(targets: Array, copies: Array, proteins: int) -> Array:
    """The first targets that the reference can spare. With each, its `copies` leave: the entries with its sequence."""
    spare = max(MAX_HELD_SHARE * proteins, min(HANDFUL, proteins / 2))
    affordable = copies <= spare
    return targets[affordable][copies[affordable].cumsum() <= spare]


@dataclass(frozen=True, eq=False)
class TimeSplit:
    """CAFA's three benchmarks. A protein is judged, in each aspect, on the terms that it gained there."""

    truths: dict[str, Matrix]  # by KNOWLEDGE
    known: Matrix  # what the partial-knowledge targets had before

    @classmethod
    def between(cls, before: Matrix, after: Matrix, ontology: Ontology) -> TimeSplit:
        before = keep_entries(before, ontology.depth[before.indices] > 0)
        gained = keep_entries(after, ~values_at(ontology.propagate(before), entry_rows(after), after.indices))
        gained = ontology.informative(gained)
        had = ontology.aspects_of(before)
        protein, aspect = entry_rows(gained), ontology.aspect[gained.indices]
        knowledge = had[protein].any(axis=1).astype(int) + had[protein, aspect]
        truths = {name: keep_entries(gained, knowledge == index) for index, name in enumerate(KNOWLEDGE)}
        partial = np.diff(truths["partial"].indptr) > 0
        return cls(truths, keep_entries(before, partial[entry_rows(before)]))
