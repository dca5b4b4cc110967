"""The last stage of `build`: predict a sample of the reference's own proteins, and fit on the result."""

from pathlib import Path

import numpy as np

from esgpfp.formats.model import write_model
from esgpfp.hits import Hits, Search
from esgpfp.progress import count, log, progress
from esgpfp.search.levels import Searcher
from esgpfp.settings import BuildSettings, Resources, SearchSettings
from esgpfp.training.fitting import Fitter
from esgpfp.training.sample import MIN_LABELLED, draw

BATCH_SIZE = 500


def train(searcher: Searcher, folder: Path, settings: BuildSettings, resources: Resources) -> None:
    reference = searcher.reference
    size = settings.train_size or searcher.engine.train_size
    sample = draw(reference, settings, size, np.random.default_rng(settings.seed))
    if sample is None:
        log.info(
            f"The reference is too small to train, which needs {MIN_LABELLED:,} distinct annotated sequences; "
            "every method but blend works without"
        )
        return

    log.info(f"Training on {count(len(sample.proteins), 'protein')}, with {sample.kind} annotations as labels")
    search = Search(SearchSettings(levels=1, exclude_self=True), searcher.name)
    hits: list[list[Hits]] = []
    with progress("Searching the training sample", len(sample.proteins)) as advance:
        for proteins in sample.parts:
            ids = reference.proteins.take(proteins).to_pylist()
            sequences = reference.sequences.take(reference.sequence_of[proteins]).to_pylist()
            hits.append([])
            for batch in searcher.search(ids, sequences, search.settings, min(BATCH_SIZE, searcher.engine.batch_size)):
                hits[-1].append(batch)
                advance(len(batch))
    log.info("Fitting the models")
    model = Fitter(reference, sample, hits, search, settings.seed, resources).fit()
    write_model(folder, model)
    fmax = {method: np.mean(list(model.card["fmax"][method].values())) for method in ("blend", "esg (one level)")}
    scores = ", ".join(f"{method} {value:.3f}" for method, value in fmax.items())
    log.info(f"Mean Fmax on held-out proteins: {scores}; `esgpfp info` shows the report card")
