"""The reference: sequences, their annotations and the ontology, with what `build` computed from them."""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.annotations import Annotations, proteins_under
from esgpfp.core.arrays import Array, Matrix, from_lists, matrix, one_hot, positions, to_lists, to_numpy
from esgpfp.core.bundle import Bundle, write_arrow
from esgpfp.core.hits import Graph
from esgpfp.core.identifiers import accessions
from esgpfp.core.memo import Memo
from esgpfp.core.ontology import Ontology
from esgpfp.runtime.marks import sha256
from esgpfp.settings import FilePath

TERMS = "terms.arrow"
ALIASES = "aliases.arrow"
PROTEINS = "proteins.arrow"
SEQUENCES = "sequences.arrow"
FAM = "fam.arrow"
NEIGHBORS = "neighbors.arrow"
TAXONOMY = "taxonomy.arrow"
NAMES = "names.arrow"
XREFS = "xrefs.arrow"
TAXON_TERMS = "taxon_terms.arrow"
CONSTRAINTS = "taxonomy_constraints.arrow"


class Reference(Memo):
    """A reference, opened once for many calls. Each part is mapped when it is first used.

    Args:
        folder: The folder that `build` made.

    >>> len(api.Reference("test-data/reference"))
    1856
    """

    # Proteins are numbered in id order, and distinct sequences in alphabetical order. Engines see only the latter.

    def __init__(self, folder: FilePath):
        self.bundle = Bundle(folder)
        self.folder = self.bundle.folder
        self.manifest = self.bundle.manifest
        self.digest: str = self.manifest["digest"]

    @classmethod
    def of(cls, reference: Reference | FilePath) -> Reference:
        return reference if isinstance(reference, Reference) else cls(reference)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<esgpfp reference {self.folder}: {len(self):,} proteins, GO {self.manifest['go_release']}>"

    def __len__(self) -> int:
        return int(self.manifest["counts"]["proteins"])

    @cached_property
    def _terms(self) -> pa.RecordBatch:
        return self.bundle.table(TERMS)

    @cached_property
    def _proteins(self) -> pa.RecordBatch:
        return self.bundle.table(PROTEINS)

    @cached_property
    def ontology(self) -> Ontology:
        terms, aliases = self._terms, self.bundle.table(ALIASES).to_pydict()
        return Ontology(
            ids=terms["id"],
            names=terms["name"],
            aspect=to_numpy(terms["aspect"]),
            depth=to_numpy(terms["depth"]),
            parents=from_lists(terms["parents"], len(terms)),
            ancestors=from_lists(terms["ancestors"], len(terms)),
            subsets=terms["subsets"],
            aliases=dict(zip(aliases["id"], aliases["term"], strict=True)),
            release=self.manifest["go_release"],
        )

    @cached_property
    def annotations(self) -> Annotations:
        proteins, width = self._proteins, len(self._terms)
        return Annotations(
            proteins["id"],
            from_lists(proteins["terms"], width),
            from_lists(proteins["experimental"], width),
            to_numpy(proteins["taxon"]),
        )

    @property
    def proteins(self) -> pa.Array:
        return self._proteins["id"]

    def proteins_under(self, *, experimental: bool = False) -> Array:
        """For each term, how many proteins have it or a descendant."""
        return to_numpy(self._terms["experimental_under" if experimental else "proteins_under"])

    @cached_property
    def sequences(self) -> pa.Array:
        return self.bundle.table(SEQUENCES)["sequence"]

    @cached_property
    def sequence_of(self) -> Array:
        return to_numpy(self._proteins["sequence"])

    @cached_property
    def lengths(self) -> Array:
        """Each protein's length."""
        return to_numpy(self._proteins["length"])

    @cached_property
    def entries(self) -> Matrix:
        """Distinct sequence x protein."""
        shape = self.manifest["counts"]["distinct_sequences"], len(self)
        return matrix(self.sequence_of, np.arange(len(self)), True, shape)

    @cached_property
    def fam(self) -> Matrix:
        """Given x term: the FAM with default settings."""
        table = self.bundle.table(FAM)
        return from_lists(table["terms"], len(table), table["probabilities"])

    @cached_property
    def taxon_terms(self) -> tuple[Matrix, Matrix]:
        """Taxon, in order of id, x term: all its annotations, and the experimental ones. Stored from version 3."""
        if TAXON_TERMS in self.bundle:
            table, width = self.bundle.table(TAXON_TERMS), len(self._terms)
            return from_lists(table["terms"], width, table["all"]), from_lists(
                table["tested_terms"], width, table["tested"]
            )
        taxa, taxon_of = np.unique(self.annotations.taxon, return_inverse=True)
        members = matrix(taxon_of, np.arange(len(self)), np.float32(1), (len(taxa), len(self)))
        return (members @ self.annotations.terms).sorted_indices(), (
            members @ self.annotations.experimental
        ).sorted_indices()

    @cached_property
    def neighbors(self) -> Graph | None:
        if NEIGHBORS not in self.bundle:
            return None
        table = self.bundle.table(NEIGHBORS)
        return Graph(from_lists(table["subjects"], len(self), table["log_evalues"]), self.sequence_of)

    def find_sequences(self, sequences: Sequence[str | None]) -> Array:
        """The number of each sequence among the distinct ones, or -1."""
        found = np.full(len(sequences), -1)
        for index, sequence in enumerate(sequences):
            if sequence:
                place = bisect_left(self.sequences, sequence, key=lambda stored: stored.as_py())
                if place < len(self.sequences) and self.sequences[place].as_py() == sequence:
                    found[index] = place
        return found

    def identical_entries(self, sequences: Sequence[str | None]) -> Matrix:
        """Query x protein: the entries with exactly the query's sequence."""
        return one_hot(self.find_sequences(sequences), len(self.sequences)) @ self.entries

    def named_entries(self, ids: Sequence[str]) -> Matrix:
        """Query x protein: the entry with the query's id."""
        return one_hot(positions(accessions(ids), self.proteins), len(self))


def write_content(folder: Path, ontology: Ontology, annotations: Annotations, sequences: pa.Array) -> dict[str, Any]:
    """Store proteins (in id order), their sequences and the ontology, and describe them for the manifest."""
    distinct = pc.unique(sequences).sort()
    tables = {
        TERMS: {
            "id": ontology.ids,
            "name": ontology.names,
            "aspect": ontology.aspect,
            "depth": ontology.depth,
            "parents": to_lists(ontology.parents),
            "ancestors": to_lists(ontology.ancestors),
            "subsets": ontology.subsets,
            "proteins_under": proteins_under(annotations.terms, ontology),
            "experimental_under": proteins_under(annotations.experimental, ontology),
        },
        ALIASES: {
            "id": pa.array(ontology.aliases.keys(), pa.string()),
            "term": pa.array(ontology.aliases.values(), pa.int32()),
        },
        PROTEINS: {
            "id": annotations.proteins,
            "sequence": pc.index_in(sequences, value_set=distinct),
            "length": pc.binary_length(sequences).cast(pa.int32()),
            "taxon": annotations.taxon,
            "terms": to_lists(annotations.terms),
            "experimental": to_lists(annotations.experimental),
        },
        SEQUENCES: {"sequence": distinct},
    }
    for name, columns in tables.items():
        write_arrow(folder / name, columns)
    digest = hashlib.sha256("".join(sha256(folder / name) for name in tables).encode())
    counts = {
        "proteins": len(sequences),
        "distinct_sequences": len(distinct),
        "residues": pc.sum(pc.binary_length(distinct)).as_py(),
        "annotations": annotations.terms.nnz,
        "experimental_annotations": annotations.experimental.nnz,
        "terms": len(ontology),
    }
    return {"digest": digest.hexdigest()[:16], "go_release": ontology.release, "counts": counts}


def write_fam(folder: Path, fam: Matrix) -> None:
    write_arrow(folder / FAM, {"terms": to_lists(fam), "probabilities": to_lists(fam, fam.data)})


def write_taxon_terms(folder: Path, every: Matrix, tested: Matrix) -> None:
    columns = {"terms": to_lists(every), "all": to_lists(every, every.data)}
    write_arrow(
        folder / TAXON_TERMS, {**columns, "tested_terms": to_lists(tested), "tested": to_lists(tested, tested.data)}
    )


def neighbor_columns(lists: Matrix) -> dict[str, pa.Array]:
    return {"subjects": to_lists(lists), "log_evalues": to_lists(lists, lists.data)}
