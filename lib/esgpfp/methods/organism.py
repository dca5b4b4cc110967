"""Which well-studied species a query is most like. Each has its own biology and its own habits of annotation."""

import numpy as np
import pandas as pd

from esgpfp.arrays import Array
from esgpfp.hits import SIGNIFICANT_EVALUE, Hits, whole_identity
from esgpfp.reference import Reference

_IDENTITY_STEPS = np.array([0.1, 0.25, 0.4, 0.6, 0.8, 0.92])


def species_columns(taxa: Array, species: Array) -> Array:
    """Each taxon's place among the species; all others share the place after the last."""
    return pd.Index(species).get_indexer(taxa) % (len(species) + 1)


def nearest_by_species(hits: Hits, reference: Reference, species: Array) -> Array:
    """Query x species: the identity of the closest significant hit there."""
    rows = hits.rows[hits.rows["evalue"] <= SIGNIFICANT_EVALUE]
    nearest = np.zeros((len(hits), len(species) + 1))
    columns = species_columns(reference.annotations.taxon[rows["subject"]], species)
    np.maximum.at(nearest, (rows["query"].to_numpy(), columns), whole_identity(rows))
    return nearest


def clues(nearest: Array, by_composition: Array) -> Array:
    """A close hit in mouse suggests human, not mouse, so identities enter in steps with weights of their own."""
    steps = (nearest[:, :, None] >= _IDENTITY_STEPS).reshape(len(nearest), -1)
    relative = (nearest / (nearest.max(axis=1, keepdims=True) + 1e-6)) ** 3
    return np.column_stack([np.ones(len(nearest)), steps, relative, 5 * by_composition])
