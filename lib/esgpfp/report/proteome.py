"""The pages about all queries: coverage, main functions, the proteins with no term, and the methods."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from esgpfp import __version__
from esgpfp.core.arrays import Array, Matrix, column_counts
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import ANNOTATED
from esgpfp.report.page import Page, label_rows
from esgpfp.report.style import ASPECT_TITLES, GREY
from esgpfp.runtime.progress import count

SLIM_TERMS_SHOWN = 10
_GRADES = {"High confidence": "#08519c", "Medium confidence": "#6baed6", "No confident term": "#d9d9d9"}
_ENGINES = {"mmseqs": "MMseqs2", "psiblast": "PSI-BLAST", "hmmer": "pyhmmer", "imported": "another program"}
_REASONS = {
    "no hit": "The search found nothing like them in the reference.",
    "no significant hit": "Their best hit has an E-value above 0.001, so it may be chance.",
    "no term passes the cut-off": "They have homologs, but the evidence for any one term is too thin.",
}


@dataclass(frozen=True, eq=False)
class Proteome:
    statuses: pd.Series  # by query
    confident: Matrix  # protein x term
    high: Matrix
    slim: Array
    slim_name: str


def proteome_pages(
    proteome: Proteome, reference: Reference, header: Mapping[str, str], citation: str
) -> Iterator[Page]:
    total, annotated = len(proteome.statuses), int((proteome.statuses == ANNOTATED).sum())
    page = Page(
        "Predicted GO terms",
        f"{annotated:,} of {count(total, 'protein')} ({annotated / total:.0%}) have a confident term.",
    )
    _coverage(page, proteome, reference.ontology)
    _without_terms(page, proteome.statuses)
    page.heading("Methods")
    page.write(methods_paragraph(reference, header, citation))
    yield page
    if annotated:
        yield _main_functions(proteome, reference.ontology)


def _coverage(page: Page, proteome: Proteome, ontology: Ontology) -> None:
    page.heading(
        "Coverage",
        "Proteins by the surest of their most specific confident terms. "
        "A term is confident if its score passes the method's cut-off and a significant hit supports it.",
    )
    total = len(proteome.statuses)
    confident, high = (
        np.append(present.sum(axis=0), present.any(axis=1).sum())
        for present in map(
            ontology.aspects_of,
            (proteome.confident, ontology.most_specific(proteome.confident).multiply(proteome.high)),
        )
    )
    axes, labels = page.axes(1.5, left=1.3, right=0.2, below=0.7), [*ASPECT_TITLES.values(), "Any aspect"]
    left = np.zeros(len(labels))
    for (grade, color), sizes in zip(_GRADES.items(), (high, confident - high, total - confident), strict=True):
        bars = axes.barh(labels, sizes, left=left, color=color, label=grade, height=0.7)
        numbers = [f"{size:,}" if size > 0.07 * total else "" for size in sizes]
        axes.bar_label(bars, numbers, label_type="center", color="white" if grade.startswith("High") else "black")
        left += sizes
    axes.set(xlim=(0, total), xlabel="Proteins")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    axes.legend(ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.27))


def _without_terms(page: Page, statuses: pd.Series) -> None:
    page.heading("Proteins with no confident term", "The summary table lists every one.")
    left = statuses[statuses != ANNOTATED]
    if left.empty:
        page.write("None.")
    reasons = left.value_counts()
    for reason, number in reasons.items():
        page.write(f"{str(reason).capitalize()}: {count(number, 'protein')}. {_REASONS.get(str(reason), '')}", lines=2)
        page.write(", ".join(left.index[left == reason][:400]), size=6.5, lines=22 // max(3, len(reasons)), color=GREY)


def _main_functions(proteome: Proteome, ontology: Ontology) -> Page:
    caption = (
        f"Proteins with a confident term under each term of {proteome.slim_name}. A protein may count under several."
    )
    page = Page("Main functions", caption)
    proteins = column_counts(ontology.propagate(proteome.confident))
    for index, aspect in enumerate(ASPECTS):
        page.heading(ASPECT_TITLES[aspect])
        terms = proteome.slim[(ontology.aspect[proteome.slim] == index) & (proteins[proteome.slim] > 0)]
        terms = terms[np.argsort(-proteins[terms], kind="stable")][:SLIM_TERMS_SHOWN]
        if not len(terms):
            page.write("No confident term falls under the slim.")
            continue
        axes = page.axes(0.245 * len(terms), left=2.9, right=0.5, below=0.38)
        bars = axes.barh(range(len(terms)), proteins[terms], color="#2171b5", height=0.7)
        axes.bar_label(bars, [f"{number:,}" for number in proteins[terms]], padding=3, size=7)
        label_rows(axes, ontology.names.take(terms).to_pylist(), 2.75, 7)
        axes.set_xlabel("Proteins")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return page


def methods_paragraph(reference: Reference, header: Mapping[str, str], citation: str) -> str:
    engine, _, version = header.get("engine", "imported").partition(" ")
    program, counts = f"{_ENGINES.get(engine, engine)} {version}".strip(), reference.manifest["counts"]
    told = ("format", "reference", "go-release", "engine", "method", "queries", "taxonomy")
    settings = ", ".join(f"{key} {value}" for key, value in header.items() if key not in told)
    return (
        f"GO terms were predicted with esgpfp {__version__} by {citation}. "
        f"Proteins were searched with {program} against a reference of {counts['proteins']:,} proteins with "
        f"{counts['annotations']:,} annotations ({counts['experimental_annotations']:,} experimental; evidence filter "
        f"{reference.manifest['evidence']}; digest {reference.digest}), using Gene Ontology release "
        f"{reference.manifest['go_release']}. Settings: {settings}."
    )
