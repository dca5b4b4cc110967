"""A finished run, opened again: its predictions, the method that made them, and chosen queries' hits."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args, get_type_hints

from esgpfp.annotations import Ledger
from esgpfp.errors import InputError, UsageError
from esgpfp.formats.fam import read_fam
from esgpfp.formats.score_rows import read_score_rows
from esgpfp.formats.table import Table, facts_of
from esgpfp.formats.text import TextFile
from esgpfp.hits import Hits
from esgpfp.identifiers import accessions
from esgpfp.methods.fam import fingerprint
from esgpfp.methods.method import Method
from esgpfp.methods.pfp import default_fam
from esgpfp.reference import Reference
from esgpfp.scores import Scores
from esgpfp.settings import FilePath, ScoreSettings
from esgpfp.steps.opening import HitSource, open_method


def read_predictions(path: FilePath, reference: Reference) -> tuple[Scores, dict[str, str]]:
    """Predictions that go with this reference, and the facts in their heading."""
    file, ledger = TextFile(path), Ledger(path)
    if facts := facts_of(file):
        Table(file, "predictions", ()).require_reference(reference)
    scores = Scores.collect(read_score_rows(file), reference.ontology, ledger)
    if ledger.left_out or ledger.mapped:
        ledger.report()
    return scores, facts


def method_behind(predictions: FilePath, source: HitSource, reference: Reference, fam: FilePath | None) -> Method:
    """The method, with its settings, that a predictions file names in its heading."""
    table = Table(TextFile(predictions), "predictions", ("protein", "term", "score"))
    table.require_reference(reference)
    if "method" not in table.facts:
        raise InputError("does not say how it was made; give the file as `score` or `predict` wrote it", predictions)
    try:
        settings = _settings_in(table.facts)
    except (ValueError, UsageError) as error:
        raise InputError(f"the '#' lines are damaged ({error}); make the file again", predictions) from error
    wanted, used = table.facts.get("fam", "none"), None
    if wanted != "none":
        fams = [reference.fam, default_fam(reference.fam)] if fam is None else [read_fam(fam, reference)]
        used = next((own for own in fams if fingerprint(own) == wanted), None)
        if used is None:
            raise InputError("was made with another FAM; give that file as --fam", predictions)
    return open_method(reference, settings, source.search, source.graph, used)


def _settings_in(facts: Mapping[str, str]) -> ScoreSettings:
    values: dict[str, Any] = {"no_fam": facts.get("fam") == "none"}
    for name, annotation in get_type_hints(ScoreSettings).items():
        if name != "fam" and (text := facts.get(name.replace("_", "-"))):
            kind, *_ = get_args(annotation) or [annotation]
            values[name] = text == "yes" if kind is bool else kind(text)
    return ScoreSettings(**values)


def hits_named(hits: Hits, names: Iterable[str]) -> Iterator[tuple[str, Hits]]:
    """Those of the named queries that are in this batch, by id or accession."""
    bare = accessions(hits.queries).to_pylist()
    for name in names:
        if ids := next((ids for ids in (hits.queries, bare) if name in ids), None):
            yield name, hits.part(slice(ids.index(name), ids.index(name) + 1))
