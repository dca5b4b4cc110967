"""A run's tables, in memory or on disk, and the check that they belong together."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Protocol

import pandas as pd

from esgpfp.core.annotations import Ledger
from esgpfp.core.hits import Hits, HitSource, Search
from esgpfp.core.reference import Reference
from esgpfp.core.scores import Scores
from esgpfp.core.vocabulary import ANNOTATED
from esgpfp.formats import predictions
from esgpfp.formats.hits import COLUMNS as HITS_COLUMNS
from esgpfp.formats.hits import HitsWriter, open_hits, search_header
from esgpfp.formats.queries import Queries
from esgpfp.formats.score_rows import read_score_rows
from esgpfp.formats.table import (
    OF_EACH_TABLE,
    Header,
    Table,
    TableWriter,
    frame_text,
    header_of,
    header_values,
    open_output,
    reference_header,
    require_agreement,
    run_digest,
)
from esgpfp.formats.text import TextFile, require_rereadable
from esgpfp.runtime.errors import InputError, UsageError
from esgpfp.runtime.marks import output_kind
from esgpfp.runtime.outputs import is_stream, new_file, new_files, require_replaceable
from esgpfp.runtime.parallel import ordered_map
from esgpfp.runtime.progress import count, log, progress
from esgpfp.settings import FilePath, Resources

FILES = {f"{kind}.tsv": kind for kind in ("hits", "predictions", "summary")}
CALLED_FILES = {"genes.gff3": "genes", "proteins.faa": "proteins"}


class Results:
    """What `predict`, `search` or `score` gave. The other functions take it wherever they take its files.

    Attributes:
        summary: A DataFrame with a row for each query.
        predictions: A DataFrame with a row for each query and term.
        hits: A DataFrame with a row for each hit.
        provenance: A dict that names the queries, the search, the reference, the model and the settings.
    """

    def __init__(self, tables: Mapping[str, FilePath | bytes], called_genes: FilePath | bytes | None = None):
        self.tables, self.called_genes = dict(tables), called_genes
        self._headers: dict[str, dict[str, str]] = {}
        self._stamps: dict[str, object] = {}

    @classmethod
    def of(cls, source: Results | FilePath, kind: str, **others: Results | FilePath | None) -> Results:
        """From results, their folder, or one table of this kind; with `others` as its tables of other kinds."""
        if not isinstance(source, Results):
            source = read_results(source) if Path(source).is_dir() else cls({kind: source})
        source.name(kind)
        if not (added := {name: cls.of(own, name).tables[name] for name, own in others.items() if own is not None}):
            return source
        results = cls(source.tables | added, source.called_genes)
        return results.checked(added.keys() - {"hits"})  # hits are checked when they are scored again

    def checked(self, kinds: Iterable[str]) -> Results:
        """Refuse tables of these kinds that are not from the run that made the predictions."""
        for kind in kinds if "predictions" in self.tables else ():
            header = self.header("predictions")
            require_agreement(
                self.header(kind), header | {"run": run_digest(header)}, self.name(kind), self.name("predictions")
            )
        return self

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self._frame("summary")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return self._frame("predictions")

    @cached_property
    def hits(self) -> pd.DataFrame:
        return self._frame("hits")

    @property
    def provenance(self) -> dict[str, str]:
        headers = (self.header(kind) for kind in self.tables)
        return {key: value for header in headers for key, value in header.items() if key not in OF_EACH_TABLE}

    def __repr__(self) -> str:
        return f"<esgpfp results: {', '.join(self.tables)}>"

    def name(self, kind: str) -> FilePath:
        if kind not in self.tables:
            remedy = "give them as --hits, or " * (kind == "hits") + "give the whole folder from `predict`"
            raise UsageError(f"these results have no {kind}; {remedy}")
        table = self.tables[kind]
        return f"the {kind} in memory" if isinstance(table, bytes) else table

    def open(self, kind: str) -> TextFile:
        name, table = self.name(kind), self.tables[kind]
        if kind in self._headers:
            require_rereadable(name)
        self.stamp(kind)
        file = TextFile(name, io.BytesIO(table) if isinstance(table, bytes) else None)
        self._headers[kind] = header_of(file)
        return file

    def stamp(self, kind: str) -> None:
        """Note which file this is, and refuse one that has taken its place since."""
        table = self.tables[kind]
        if not isinstance(table, bytes) and Path(table).is_file():
            stamp = (status := Path(table).stat()).st_ino, status.st_mtime_ns
            if self._stamps.setdefault(kind, stamp) != stamp:
                raise InputError("was replaced by another run since; read it again with `read_results`", table)

    def header(self, kind: str) -> dict[str, str]:
        return self._headers[kind] if kind in self._headers else header_of(self.open(kind))

    def open_hits(self, reference: Reference, queries: FilePath | None = None) -> HitSource:
        return open_hits(lambda: self.open("hits"), reference, queries)

    def read_scores(self, reference: Reference) -> tuple[Scores, dict[str, str]]:
        """The predictions, which must go with this reference, and their header."""
        file = self.open("predictions")
        if header := header_of(file):
            Table(file, "predictions", ()).require_reference(reference)
        ledger = Ledger(file.path)
        scores = Scores.collect(read_score_rows(file), reference.ontology, ledger)
        if ledger.left_out or ledger.mapped:
            ledger.report()
        return scores, header

    def _frame(self, kind: str) -> pd.DataFrame:
        return Table(self.open(kind), kind, ()).frame()


def read_results(folder: FilePath) -> Results:
    """Open the results that `predict` wrote. Each table is read when it is first used.

    Args:
        folder: The folder, with summary.tsv, predictions.tsv and hits.tsv.

    >>> results = api.read_results("test-data/stored")
    >>> results.provenance["method"], len(results.summary)
    ('blend', 6)
    """
    results = Results({kind: Path(folder, name) for name, kind in FILES.items() if Path(folder, name).is_file()})
    if not results.tables:
        raise InputError(f"holds none of {', '.join(FILES)}; give the folder that `predict` wrote", folder)
    results.called_genes = genes if output_kind(genes := Path(folder, "genes.gff3")) == "genes" else None
    return results.checked(results.tables)


class Scoring(Protocol):
    """What the writer needs of a method."""

    columns: tuple[str, ...]
    batches: Iterator[Hits]

    def header(self) -> Header: ...
    def notes(self) -> Iterable[str]: ...
    def closing_notes(self) -> Iterable[str]: ...
    def tables(self, hits: Hits) -> tuple[pd.DataFrame, pd.DataFrame]: ...


class ResultWriter(ExitStack):
    """Writes a run's tables as they are made: to files, which appear if the block succeeds, or to memory."""

    def __init__(self, reference: Reference, inputs: Iterable[Any], earlier: Results | None = None):
        super().__init__()
        self.reference, self.inputs = reference, [reference, *inputs]
        self.results = Results({"hits": earlier.tables["hits"]} if earlier else {})
        self._files: dict[str, tuple[IO[bytes], Path | None]] = {}  # with the folder that each is written in
        self._places: list[str] = []

    def open_folder(self, folder: FilePath | None) -> None:
        staged = None
        if folder is not None:
            staged = self.enter_context(new_files(folder, FILES | CALLED_FILES, self.inputs, optional=CALLED_FILES))
        self._folders = staged, folder
        for name, kind in FILES.items():
            self._open(kind, staged and staged / name, folder and Path(folder, name))

    def open(self, kind: str, path: FilePath | None) -> None:
        self._open(kind, None if path is None else self.enter_context(new_file(path, self.inputs)), path)

    def _open(self, kind: str, staged: Path | None, path: FilePath | None) -> None:
        if staged is None or path is None:
            held = io.BytesIO()
            self._files[kind] = held, None
            self.callback(lambda: self.results.tables.update({kind: held.getvalue()}))
            return
        self._files[kind] = self.enter_context(open_output(staged)), staged.parent
        self._places.append(os.fspath(path))
        if not is_stream(path):
            self.results.tables[kind] = Path(path).absolute()

    def _start(self, kind: str, header: Header, columns: Sequence[str]) -> TableWriter:
        file, folder = self._files[kind]
        return self.enter_context(TableWriter(file, kind, header, columns, folder))

    def __exit__(self, *failure: Any) -> None:
        super().__exit__(*failure)
        if failure[0] is None and self._places:
            log.info(f"Wrote {', '.join(self._places)}")
            for kind in self._files.keys() & self.results.tables:
                self.results.stamp(kind)

    def write_genes(self, queries: Queries) -> None:
        """The genes that were called on contigs, if any were, and their proteins."""
        staged, folder = self._folders
        if queries.gff and staged and folder:
            for name, kind in CALLED_FILES.items():
                require_replaceable(Path(folder, name), kind, self.inputs)
            queries.write_genes(staged)
            self._places += [str(Path(folder, name)) for name in CALLED_FILES]
        self.results.called_genes = queries.gff.encode() or None

    def start_hits(self, search: Search) -> HitsWriter:
        header = {**reference_header(self.reference), **search_header(search)}
        return HitsWriter(self._start("hits", header, HITS_COLUMNS), self.reference)

    def write_scores(self, scoring: Scoring, search: Search, resources: Resources) -> None:
        for note in scoring.notes():
            log.info(note)
        header, part = scoring.header(), {"part": search.part}
        table = self._start("predictions", {**header, **part}, (*predictions.COLUMNS, *scoring.columns))
        run = {"run": run_digest(header_values(header)), **part}
        summary_table = self._start("summary", run, ()) if "summary" in self._files else None

        def work(hits: Hits) -> tuple[bytes, pd.DataFrame]:
            rows, summary = scoring.tables(hits)
            return predictions.predictions_text(hits.queries, rows, self.reference, scoring.columns), summary

        statuses = pd.Series(dtype=int)
        with progress("Scoring", None) as advance:
            for text, summary in ordered_map(work, scoring.batches, resources.workers):
                table.write(text)
                if summary_table:
                    summary_table.columns = list(summary)
                    summary_table.write(frame_text(summary))
                statuses = statuses.add(summary["status"].value_counts(), fill_value=0).astype(int)
                advance(len(summary))
        for note in scoring.closing_notes():
            log.info(note)
        others = statuses.drop(ANNOTATED, errors="ignore").sort_values(ascending=False)
        reasons = f" ({', '.join(f'{reason}: {number:,}' for reason, number in others.items())})" * bool(len(others))
        log.info(f"Confident terms for {statuses.get(ANNOTATED, 0):,} of {count(statuses.sum(), 'protein')}{reasons}")
