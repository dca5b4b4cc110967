"""Terms that are more common in a study's genes than in its population, tested by goatools."""

import contextlib
import io
from collections.abc import Sequence

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, row_columns
from esgpfp.core.ontology import ASPECT_NAMES, ASPECTS, Ontology
from esgpfp.runtime.process import scratch_folder

COLUMNS = (
    *("term", "name", "aspect", "study_count", "study_size", "population_count", "population_size"),
    *("fold_enrichment", "p_value", "fdr", "genes"),
)


def enriched_terms(genes: Sequence[str], terms: Matrix, in_study: Array, ontology: Ontology) -> pd.DataFrame:
    """`terms` are the population's, with their ancestors by is_a and part_of, so goatools need add none.

    Its test is Fisher's, two-sided, with Benjamini and Hochberg's correction over all the population's terms.
    """
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    used = np.unique(terms.indices)
    ids = dict(zip(used.tolist(), ontology.ids.take(used).to_pylist(), strict=True))
    associations = {gene: {ids[term] for term in row_columns(terms, row).tolist()} for row, gene in enumerate(genes)}
    study = [gene for gene, chosen in zip(genes, in_study, strict=True) if chosen]
    with scratch_folder() as folder, contextlib.redirect_stdout(io.StringIO()):
        stanzas = (
            f"[Term]\nid: {own}\nname: -\nnamespace: {ASPECT_NAMES[ontology.aspect[term]]}\n\n"
            for term, own in ids.items()
        )
        (folder / "go.obo").write_text("format-version: 1.2\n\n" + "".join(stanzas), encoding="utf-8")
        graph = GODag(str(folder / "go.obo"), prt=None)
        tests = GOEnrichmentStudy(genes, associations, graph, propagate_counts=False, methods=["fdr_bh"], log=None)
        records = [own for own in tests.run_study(study, prt=None) if own.enrichment == "e"] if ids else []
    term = ontology.find([own.GO for own in records])
    rows = [
        (
            *(own.GO, ontology.names[number].as_py(), ASPECTS[ontology.aspect[number]]),
            *(own.study_count, own.study_n, own.pop_count, own.pop_n),
            round(own.study_count * own.pop_n / (own.study_n * own.pop_count), 3),
            *(float(f"{value:.6g}") for value in (own.p_uncorrected, own.p_fdr_bh)),
            ",".join(sorted(own.study_items)),
        )
        for own, number in zip(records, term, strict=True)
    ]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).assign(depth=-ontology.depth[term])
    return table.sort_values(["p_value", "depth", "term"], ignore_index=True).drop(columns="depth")
