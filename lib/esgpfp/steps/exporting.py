"""`export` and `validate`: predictions in the formats that other programs take."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.annotations import Ledger
from esgpfp.arrays import Matrix, keep_entries, matrix, strings, to_numpy
from esgpfp.errors import InputError, UsageError, examples
from esgpfp.formats import enrichment, submission
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.score_rows import members, read_score_rows
from esgpfp.formats.table import Table, facts_of, joined, open_output
from esgpfp.formats.text import TextFile
from esgpfp.formats.two_columns import values_for
from esgpfp.methods.term_limit import most_useful
from esgpfp.ontology import Ontology
from esgpfp.outputs import new_file
from esgpfp.progress import count, log
from esgpfp.propagation import UNIT, to_units
from esgpfp.reference import Reference
from esgpfp.scores import Scores, best_entries, chunks
from esgpfp.settings import SUBMISSION_FORMATS, ExportSettings, FilePath, require_choice
from esgpfp.vocabulary import CONFIDENCES, CONFIDENT

PROBLEMS_SHOWN = 50
_ENGINE_KEYWORDS = {"psiblast": "sequence-profile alignment", "hmmer": "hidden Markov model"}


def read_predictions(path: FilePath, reference: Reference) -> tuple[Scores, dict[str, str]]:
    """Predictions that go with this reference, and the facts in their heading."""
    file, ledger = TextFile(path), Ledger(path)
    if facts := facts_of(file):
        Table(file, "predictions", ()).require_reference(reference)
    scores = Scores.collect(read_score_rows(file), reference.ontology, ledger)
    if ledger.left_out or ledger.mapped:
        ledger.report()
    return scores, facts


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
            _write_submission(staged, scores, facts, opened.ontology, settings, taxa)
    log.info(f"Wrote {output}")


def _write_submission(
    path: Path,
    scores: Scores,
    facts: dict[str, str],
    ontology: Ontology,
    settings: ExportSettings,
    taxa: FilePath | None,
) -> None:
    kaggle, targets = settings.format == "kaggle", to_numpy(scores.proteins)
    header, end = (
        (b"", b"")
        if kaggle
        else (submission.cafa_header(settings.author, settings.model, _keywords(facts, settings)), b"END\n")
    )
    refused = targets[~to_numpy(pc.match_substring_regex(scores.proteins, submission.TARGET_ID))]
    if len(refused) and not kaggle:
        log.warning(
            f"Warning: the organisers' checker would refuse {count(len(refused), 'id')}, such as {examples(refused)}; "
            "it takes T, M or EFI and 5 to 20 digits, as in their target files"
        )
    if crowded := int((np.diff(scores.units.indptr) > settings.max_terms).sum()):
        log.info(f"Kept the {settings.max_terms:,} most useful terms of {count(crowded, 'target')} with more")

    def text(rows: np.ndarray) -> Iterator[bytes]:
        yield header
        yield from _submission_rows(scores.proteins.take(rows), scores.units[rows], ontology, settings)
        yield end

    if not (settings.zip or path.suffix.lower() == ".zip"):
        with open_output(path) as file:
            file.writelines(text(np.arange(len(targets))))
        return
    files = {"submission.tsv": np.arange(len(targets))} if kaggle else _files_by_taxon(targets, settings, taxa)
    with zipfile.ZipFile(path, "w") as archive:
        for name, rows in files.items():
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the same input gives the same bytes
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w", force_zip64=len(rows) > 30_000) as member:
                member.writelines(text(rows))


def _submission_rows(targets: pa.Array, units: Matrix, ontology: Ontology, settings: ExportSettings) -> Iterator[bytes]:
    kaggle = settings.format == "kaggle"
    for part in chunks(units, 5000):
        own = best_entries(units[part])
        exact, own.data = own.data, to_units(submission.rounded(own.data / UNIT, kaggle))
        target, term, score = most_useful(own, exact, ontology, settings.max_terms)
        yield joined(
            [targets[part].take(target), ontology.ids.take(term), submission.score_texts(score / UNIT, kaggle)]
        )


def _keywords(facts: dict[str, str], settings: ExportSettings) -> list[str]:
    if settings.keywords:
        keywords = submission.split_keywords(settings.keywords)
        if unknown := [word for word in keywords if word not in submission.KEYWORDS]:
            raise UsageError(
                f"not among CAFA's keywords: {examples(unknown)}; use {', '.join(sorted(submission.KEYWORDS))}"
            )
        return keywords
    keywords = [_ENGINE_KEYWORDS.get(facts.get("engine", "").partition(" ")[0], "sequence alignment"), "homolog"]
    return keywords + (["machine learning", "sequence properties"] if facts.get("method") == "blend" else [])


def _files_by_taxon(targets: np.ndarray, settings: ExportSettings, taxa: FilePath | None) -> dict[str, np.ndarray]:
    if not settings.author.replace("-", "").replace(".", "").isalnum():
        raise UsageError("in a zip the author is part of each file's name; use letters and digits, with no '_'")
    taxon = pd.Series([submission.taxon_in_id(target) for target in targets], dtype="str")
    if taxa:
        taxon = values_for(targets, taxa, "taxon").reset_index(drop=True).fillna(taxon)
    unplaced = ~taxon.fillna("").str.isalnum()
    if unplaced.any():
        raise InputError(
            f"no taxon is known for {examples(targets[unplaced])}; give --taxa, a table of target and taxon"
        )
    ending = "_go.txt" if settings.cafa_round > 3 else ".txt"
    return {
        f"{settings.author}_{settings.model}_{name}{ending}": rows
        for name, rows in taxon.groupby(taxon).indices.items()
    }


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
    names, terms = (scores.proteins, scores.where(np.isin(scores.confidence, wanted) | (settings.confidence == "any")))
    if genes:
        proteins = to_numpy(names)
        gene = values_for(proteins, genes, "gene").to_numpy(object)
        codes, distinct = pd.factorize(np.where(pd.isna(gene), proteins, gene))
        names, terms = (
            strings(list(distinct)),
            matrix(codes, np.arange(len(codes)), True, (len(distinct), len(codes))) @ terms,
        )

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


def validate(
    path: FilePath, *, format: str | None = None, ontology: FilePath | None = None, reference: FilePath | None = None
) -> list[str]:
    """The first rules that a submission breaks, each with its line. An empty list means that it is valid."""
    require_choice("format", format, SUBMISSION_FORMATS)
    graph = read_ontology(ontology) if ontology else Reference(reference).ontology if reference else None
    problems: list[str] = []
    files = 0
    for member, file in members(path):
        files += 1
        kaggle = format == "kaggle" if format else not submission.is_cafa_text(file)
        checker = submission.Checker(file, kaggle, graph)
        for problem in checker.problems(member):
            if len(problems) == PROBLEMS_SHOWN:
                return [*problems, f"... stopped after {PROBLEMS_SHOWN} problems"]
            problems.append(str(problem))
        rules = "Kaggle's rules" if kaggle else "CAFA's rules"
        log.info(
            f"{file.path}: checked {count(checker.rows, 'row')} of {count(len(checker.terms_of), 'target')} by {rules}"
        )
    return problems if files else [f"{path}: the zip archive is empty"]
