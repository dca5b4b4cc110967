"""`build`: sequences, annotations and an ontology become a reference."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp import reference as parts
from esgpfp.bundle import INDEX, seal, write_arrow
from esgpfp.errors import EngineError, UsageError
from esgpfp.formats.taxdump import read_taxonomy
from esgpfp.outputs import new_folder
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.search import ENGINES
from esgpfp.search.levels import Searcher
from esgpfp.search.neighbors import Shard, checkpoints_for, compute_shard
from esgpfp.settings import BuildSettings, FilePath, Resources, listed
from esgpfp.steps.content import store_content, store_taxonomy
from esgpfp.steps.training import train

# With more sequences, HMMER would take too long to stand in for a missing MMseqs2.
MAX_SEQUENCES_FOR_HMMER = 20_000


def build(
    *,
    sequences: FilePath,
    ontology: FilePath,
    output: FilePath,
    annotations: FilePath | None = None,
    taxonomy: FilePath | None = None,
    settings: BuildSettings = BuildSettings(),
    resources: Resources = Resources(),
) -> None:
    """Make a reference. If `sequences` is a UniProt flat file, it can give the annotations too."""
    inputs = [sequences, annotations, ontology, taxonomy]
    with checkpoints_for(output) as checkpoints, new_folder(output, inputs) as folder:
        if settings.engine:
            ENGINES[settings.engine](resources).version()
        facts = store_content(folder, sequences, annotations, ontology, taxonomy, settings)
        pa.default_memory_pool().release_unused()
        engine = settings.engine or _default_engine(facts["counts"]["proteins"])
        _finish(folder, facts, engine, (), checkpoints, settings, resources)
    _announce(output)


def rebuild(
    source: FilePath,
    *,
    output: FilePath,
    taxonomy: FilePath | None = None,
    neighbor_shards: Sequence[FilePath] = (),
    settings: BuildSettings = BuildSettings(),
    resources: Resources = Resources(),
) -> None:
    """Index a reference again and add to it, keeping what still holds (`build --from`)."""
    if settings.evidence != "all" or settings.keep_unannotated:
        raise UsageError("--from keeps the reference's annotations; to choose others, build from the files")
    old, neighbor_shards = Reference(source), listed(neighbor_shards)
    engine = settings.engine or old.manifest["engine"]["name"]
    kept = [parts.TERMS, parts.ALIASES, parts.PROTEINS, parts.SEQUENCES, parts.FAM]
    kept += [] if taxonomy else [parts.TAXONOMY, parts.KINDS]
    if engine == old.manifest["engine"]["name"]:
        kept += [parts.NEIGHBORS] if parts.NEIGHBORS in old.bundle and not neighbor_shards else []
        asks_new_model = (settings.train_size, settings.labels, settings.seed) != (None, "auto", BuildSettings.seed)
        kept += [] if asks_new_model else old.bundle.names(parts.MODEL)
    inputs = [source, taxonomy, *neighbor_shards]
    with checkpoints_for(output) as checkpoints, new_folder(output, inputs) as folder:
        for name in kept:
            old.bundle.copy(name, folder)
        if taxonomy:
            store_taxonomy(folder, read_taxonomy(taxonomy), old.annotations, old.ontology)
        facts = {key: old.manifest[key] for key in ("digest", "go_release", "counts", "evidence")}
        _finish(folder, facts, engine, neighbor_shards, checkpoints, settings, resources)
    _announce(output)


def _finish(
    folder: Path,
    facts: dict[str, Any],
    engine_name: str,
    shards: Sequence[FilePath],
    checkpoints: Path,
    settings: BuildSettings,
    resources: Resources,
) -> None:
    """Add the index, neighbors and model. Each stage reads the reference as the one before left it."""
    engine = ENGINES[engine_name](resources)
    facts = {**facts, "engine": {"name": engine_name, "version": engine.version()}}

    def sealed() -> Reference:
        seal(folder, facts)
        return Reference(folder)

    reference = sealed()
    engine.require_memory(reference)
    if shards:
        lists = Shard.joined(Shard.read(path, reference) for path in shards).whole(reference)
        write_arrow(folder / parts.NEIGHBORS, parts.neighbor_columns(lists))
    log.info(f"Indexing {count(len(reference.sequences), 'distinct sequence')} for {engine_name}")
    (folder / INDEX).mkdir()
    engine.build_index(reference.sequences, folder / INDEX)
    reference = sealed()
    if settings.neighbors and parts.NEIGHBORS not in reference.bundle:
        shard = compute_shard(Searcher(reference, resources), np.arange(len(reference.sequences)), checkpoints)
        write_arrow(folder / parts.NEIGHBORS, parts.neighbor_columns(shard.whole(reference)))
    if settings.train and not reference.trained:
        train(Searcher(reference, resources), folder / parts.MODEL, settings, resources)
    seal(folder, facts)


def _default_engine(proteins: int) -> str:
    if shutil.which("mmseqs"):
        return "mmseqs"
    if proteins > MAX_SEQUENCES_FOR_HMMER:
        raise EngineError(
            f"MMseqs2 is not installed, and HMMER would take days for a proteome against {proteins:,} "
            "sequences; install it with `apt-get install mmseqs2` or `conda install -c bioconda mmseqs2`"
        )
    log.info("MMseqs2 is not installed, so this small reference uses the embedded HMMER engine")
    return "hmmer"


def _announce(output: FilePath) -> None:
    reference = Reference(output)
    counts = reference.manifest["counts"]
    log.info(
        f"Built {output}: {count(counts['proteins'], 'protein')}, {count(counts['annotations'], 'annotation')} "
        f"({counts['experimental_annotations']:,} experimental), GO release {reference.manifest['go_release']}"
    )
