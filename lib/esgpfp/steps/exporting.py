"""`export`: predictions in the formats that other programs take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from esgpfp.arrays import keep_entries, one_hot, strings, to_numpy
from esgpfp.errors import InputError, UsageError
from esgpfp.formats import enrichment
from esgpfp.formats.table import open_output
from esgpfp.formats.two_columns import values_for
from esgpfp.ontology import Ontology
from esgpfp.outputs import new_file
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.scores import Scores
from esgpfp.settings import SUBMISSION_FORMATS, ExportSettings, FilePath
from esgpfp.steps.reopening import read_predictions
from esgpfp.steps.submitting import write_submission
from esgpfp.vocabulary import CONFIDENCES, CONFIDENT


def export(
    predictions: FilePath,
    *,
    reference: FilePath,
    output: FilePath,
    settings: ExportSettings,
    genes: FilePath | None = None,
    taxa: FilePath | None = None,
) -> None:
    """`genes` is a table of protein and gene, to merge isoforms; `taxa` one of target and taxon, for a zip."""
    is_submission = settings.format in SUBMISSION_FORMATS
    if genes and is_submission:
        raise UsageError("a submission is by protein; leave out --genes")
    opened = Reference(reference)
    with new_file(output, [predictions, reference, genes, taxa]) as staged:
        scores, facts = read_predictions(predictions, opened)
        if not is_submission:
            with open_output(staged) as file:
                file.writelines(_enrichment_text(scores, facts, opened.ontology, settings, genes, predictions))
        elif not scores.units.nnz:
            raise InputError("has no prediction to submit; check the summary for the reason", predictions)
        else:
            write_submission(staged, scores, facts, opened.ontology, settings, taxa)
    log.info(f"Wrote {output}")


def _enrichment_text(
    scores: Scores,
    facts: dict[str, str],
    ontology: Ontology,
    settings: ExportSettings,
    genes: FilePath | None,
    path: FilePath,
) -> Iterator[bytes]:
    if settings.confidence != "any" and (scores.confidence < 0).any():
        raise InputError("does not say which terms are confident; give --confidence any to export all", path)
    wanted = [CONFIDENCES.index(word) for word in CONFIDENT if settings.confidence in ("medium", word)]
    names, terms = scores.proteins, scores.where(np.isin(scores.confidence, wanted) | (settings.confidence == "any"))
    if genes:
        proteins = to_numpy(names)
        gene = values_for(proteins, genes, "gene").to_numpy(object)
        codes, distinct = pd.factorize(np.where(pd.isna(gene), proteins, gene))
        names, terms = strings(list(distinct)), one_hot(codes, len(distinct)).T.tocsr() @ terms

    # goseq and gene-set tools add no ancestors; topGO and GAF readers add their own.
    with_ancestors = settings.terms == "ancestors" if settings.terms else settings.format in ("pairs", "gmt")
    terms = ontology.propagate(terms) if with_ancestors else ontology.most_specific(terms).sorted_indices()
    terms = keep_entries(terms, ontology.depth[terms.indices] > 0)
    kind = "gene" if genes else "protein"
    log.info(f"Exporting {count(terms.nnz, 'term')} of {count((np.diff(terms.indptr) > 0).sum(), kind)}")
    if settings.format == "gaf":
        stated = facts.get("taxon", "")
        taxon = settings.taxon or (int(stated) if stated.isdecimal() else enrichment.UNIDENTIFIED_TAXON)
        return enrichment.gaf_text(names, terms, ontology, taxon, genes is not None)
    writers = {"pairs": enrichment.pairs_text, "topgo": enrichment.topgo_text, "gmt": enrichment.gmt_text}
    return writers[settings.format](names, terms, ontology)
