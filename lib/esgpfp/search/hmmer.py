"""phmmer, embedded through pyhmmer, so that pip alone gives a working engine."""

from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from esgpfp.core.hits import ALIGNMENT_COLUMNS, MAX_EVALUE
from esgpfp.core.reference import Reference
from esgpfp.search.engine import NEIGHBORS, Engine, Request, best_alignments, each_sequence

# The P-value that a target must reach in the last filter before alignment; HMMER's own is 1e-5.
FORWARD_FILTER = {NEIGHBORS: 1e-5, "fast": 1e-6, "default": 1e-5, "sensitive": 1e-3}
# HMMER's memory grows with query length x target length, so long queries are searched in windows.
WINDOW = 2500
WINDOW_OVERLAP = 500


class Hmmer(Engine):
    batch_size = 100
    train_size = 2000
    _targets: Any = None

    def version(self) -> str:
        return metadata.version("pyhmmer")

    def build_index(self, sequences: pa.Array, folder: Path) -> None:
        """HMMER scans the sequences themselves."""

    def search(self, queries: Sequence[str], reference: Reference, request: Request) -> pd.DataFrame:
        import pyhmmer

        if self._targets is None:
            self._targets = _digitized(each_sequence(reference.sequences))
        windows = [
            (number, start)
            for number, query in enumerate(queries)
            for start in range(0, max(1, len(query) - WINDOW_OVERLAP), WINDOW - WINDOW_OVERLAP)
        ]
        results = pyhmmer.hmmer.phmmer(
            _digitized(queries[number][start : start + WINDOW] for number, start in windows),
            self._targets,
            cpus=self.resources.workers,
            E=MAX_EVALUE,
            domE=MAX_EVALUE,
            F3=FORWARD_FILTER[request.sensitivity],
        )
        rows = [
            (number, int(hit.name), *_alignment(hit, start))
            for (number, start), hits in zip(windows, results, strict=True)
            for hit in hits.reported
        ]
        table = pd.DataFrame(rows, columns=["query", "target", *ALIGNMENT_COLUMNS], dtype=float)
        return request.shortlist(best_alignments(table.astype({"query": int, "target": int})))


def _digitized(sequences: Iterator[str]) -> Any:
    from pyhmmer import easel

    texts = (easel.TextSequence(name=str(number), sequence=text) for number, text in enumerate(sequences))
    return easel.TextSequenceBlock(texts).digitize(easel.Alphabet.amino())


def _alignment(hit: Any, offset: int) -> tuple[float, ...]:
    """The whole target's E-value and score, with the place and identity of its best domain."""
    alignment = hit.best_domain.alignment
    query, target = alignment.hmm_sequence.upper(), alignment.target_sequence.upper()
    identity = sum(map(str.__eq__, query, target, strict=True)) / len(query)
    place = offset + alignment.hmm_from, offset + alignment.hmm_to
    return float(f"{hit.evalue:.3e}"), round(hit.score, 1), round(identity, 3), len(query), *place
