"""The pages about all queries: coverage, main functions, the proteins with no term, and the methods."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from esgpfp import __version__
from esgpfp.core.arrays import Array, Matrix, column_counts
from esgpfp.core.filler import filler_terms
from esgpfp.core.ontology import ASPECTS, Ontology
from esgpfp.core.reference import Reference
from esgpfp.core.vocabulary import ANNOTATED
from esgpfp.formats.table import OF_EACH_TABLE
from esgpfp.report.page import Page, fit, label_rows
from esgpfp.report.style import ASPECT_TITLES, COLORS
from esgpfp.runtime.progress import count

SLIM_TERMS_SHOWN = 10
COMMON_TERMS_SHOWN = 5
IDS_SHOWN = 3
_GRADES = {"High confidence": "#08519c", "Medium confidence": "#6baed6", "No confident term": "#d9d9d9"}
_ENGINES = {"mmseqs": "MMseqs2", "psiblast": "PSI-BLAST", "hmmer": "pyhmmer", "imported": "another program"}
_REASONS = {
    "no hit": "The search found nothing like them in the reference.",
    "no significant hit": "Their best hit has an E-value above 0.001, so it may be chance.",
    "only general terms": "Their homologs agree only on terms as general as binding or metabolic process.",
    "no term passes the cut-off": "They have homologs, but the evidence for any one term is too thin.",
}


@dataclass(frozen=True, eq=False)
class Proteome:
    statuses: pd.Series  # by query
    confident: Matrix  # protein x term: those of the summary
    high: Matrix
    slim: Array
    slim_name: str
    organism: str | None


def proteome_pages(
    proteome: Proteome, reference: Reference, header: Mapping[str, str], citation: str
) -> Iterator[Page]:
    total, annotated = len(proteome.statuses), int((proteome.statuses == ANNOTATED).sum())
    page = Page(
        "Predicted GO terms",
        f"{annotated:,} of {count(total, 'protein')} ({annotated / total:.0%}) have a confident term."
        + f" Organism: {proteome.organism}." * bool(proteome.organism),
    )
    _coverage(page, proteome, reference.ontology)
    if annotated:
        _common_terms(page, proteome, reference.ontology)
    _without_terms(page, proteome.statuses)
    page.heading("Methods")
    page.write(methods_paragraph(reference, header, citation))
    yield page
    if annotated:
        yield _main_functions(proteome, reference)


def _coverage(page: Page, proteome: Proteome, ontology: Ontology) -> None:
    page.heading(
        "Coverage",
        "Proteins by the surest of their most specific confident terms. "
        "A term is confident if its score passes the method's cut-off and a significant hit supports it.",
    )
    total = len(proteome.statuses)
    confident, high = (
        np.append(present.sum(axis=0), present.any(axis=1).sum())
        for present in map(ontology.aspects_of, (proteome.confident, proteome.high))
    )
    axes, labels = page.axes(1.1, left=1.3, right=0.2, below=0.62), [*ASPECT_TITLES.values(), "Any aspect"]
    left = np.zeros(len(labels))
    for (grade, color), sizes in zip(_GRADES.items(), (high, confident - high, total - confident), strict=True):
        bars = axes.barh(labels, sizes, left=left, color=color, label=grade, height=0.7)
        numbers = [f"{size:,}" if size > 0.07 * total else "" for size in sizes]
        axes.bar_label(bars, numbers, label_type="center", color="white" if grade.startswith("High") else "black")
        left += sizes
    axes.set(xlim=(0, total), xlabel="Proteins")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    axes.legend(ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.36))


def _common_terms(page: Page, proteome: Proteome, ontology: Ontology) -> None:
    page.heading("Most common terms", "Proteins that have each as one of their most specific confident terms.")
    proteins = column_counts(proteome.confident)
    ranked = np.argsort(-proteins, kind="stable")[: np.count_nonzero(proteins)]
    by_aspect = [ranked[ontology.aspect[ranked] == aspect][:COMMON_TERMS_SHOWN] for aspect in range(3)]
    terms = np.concatenate(by_aspect)
    axes = page.axes(0.19 * len(terms), left=3.4, right=0.5, below=0.55)
    for aspect, own, color in zip(ASPECTS, by_aspect, COLORS, strict=False):
        rows = np.flatnonzero(np.isin(terms, own))
        bars = axes.barh(
            rows, proteins[own], color=color, height=0.7, label=ASPECT_TITLES[aspect] if len(own) else None
        )
        axes.bar_label(bars, [f"{number:,}" for number in proteins[own]], padding=3, size=7)
    names = (fit(name, 2.45, 7) for name in ontology.names.take(terms).to_pylist())
    axes.set_yticks(
        range(len(terms)), [f"{name}  {ontology.ids[term]}" for name, term in zip(names, terms, strict=True)], size=7
    )
    axes.set_ylim(len(terms) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(ncols=3, loc="upper right", bbox_to_anchor=(1.15, 0), borderaxespad=1.8, columnspacing=1, fontsize=7)


def _without_terms(page: Page, statuses: pd.Series) -> None:
    page.heading("Proteins with no confident term", "The summary table lists every one.")
    left = statuses[statuses != ANNOTATED]
    if left.empty:
        page.write("None.")
    for reason, number in left.value_counts().items():
        names = f" ({', '.join(left.index[left == reason])})" if number <= IDS_SHOWN else ""
        text = f"{str(reason).capitalize()}: {count(number, 'protein')}{names}. {_REASONS.get(str(reason), '')}"
        page.write(text, size=8, lines=2)


def _main_functions(proteome: Proteome, reference: Reference) -> Page:
    ontology = reference.ontology
    caption = (
        f"Proteins with a confident term under each term of {proteome.slim_name}. A protein may count under several."
    )
    page = Page("Main functions", caption)
    proteins = column_counts(ontology.propagate(proteome.confident)) * ~reference.once(filler_terms)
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
    told = (*OF_EACH_TABLE, "reference", "go-release", "engine", "method", "queries", "taxonomy", "organism-proteins")
    settings = ", ".join(f"{key} {value}" for key, value in header.items() if key not in told)
    return (
        f"GO terms were predicted with esgpfp {__version__} by {citation}. "
        f"Proteins were searched with {program} against a reference of {counts['proteins']:,} proteins with "
        f"{counts['annotations']:,} annotations ({counts['experimental_annotations']:,} experimental; evidence filter "
        f"{reference.manifest['evidence']}; digest {reference.digest}), using Gene Ontology release "
        f"{reference.manifest['go_release']}. Settings: {settings}."
    )
