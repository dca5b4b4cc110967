"""The stages of `build`: content, index, neighbors and training."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp.building.budget import Budget
from esgpfp.building.content import Sources, store_constraints, store_content, store_taxonomy
from esgpfp.building.training import models, train
from esgpfp.core import reference as parts
from esgpfp.core.bundle import INDEX, Bundle, seal, write_arrow
from esgpfp.core.reference import Reference
from esgpfp.formats.downloads import local
from esgpfp.formats.taxdump import read_taxonomy
from esgpfp.registry import ENGINES, load
from esgpfp.runtime.errors import EngineError, InputError
from esgpfp.runtime.outputs import new_folder
from esgpfp.runtime.progress import count, log
from esgpfp.search.levels import Searcher
from esgpfp.search.neighbors import Shard, checkpoints_for, compute_shard
from esgpfp.settings import BuildSettings, FilePath, Resources, dashed

# With more sequences, HMMER would take too long to stand in for a missing MMseqs2.
MAX_SEQUENCES_FOR_HMMER = 20_000
TRAINING_OPTIONS = ("train_size", "labels", "seed")


def build_from_files(sources: Sources, output: FilePath, settings: BuildSettings, resources: Resources) -> None:
    with checkpoints_for(output) as checkpoints, new_folder(output, [*sources, *sources.constraints]) as folder:
        if settings.engine:
            load(ENGINES, settings.engine)(resources).version()
        description = store_content(folder, sources.fetched(), settings, Budget(resources.memory))
        pa.default_memory_pool().release_unused()
        engine = settings.engine or _default_engine(description["counts"]["proteins"])
        _finish(folder, description, engine, (), checkpoints, settings, resources)
    _announce(output)


def build_from_reference(
    old: Reference,
    output: FilePath,
    taxonomy: FilePath | None,
    constraints: FilePath | None,
    shards: Sequence[FilePath],
    settings: BuildSettings,
    resources: Resources,
) -> None:
    engine = settings.engine or old.manifest["engine"]["name"]
    kept = [parts.TERMS, parts.ALIASES, parts.PROTEINS, parts.SEQUENCES, parts.FAM]
    kept += [name for name in (parts.NAMES, parts.XREFS) if name in old.bundle]
    kept += [] if taxonomy else [parts.TAXONOMY]
    kept += [parts.CONSTRAINTS] if parts.CONSTRAINTS in old.bundle and not constraints else []
    same_engine, had_neighbors = engine == old.manifest["engine"]["name"], parts.NEIGHBORS in old.bundle
    if had_neighbors and same_engine and not shards:
        kept.append(parts.NEIGHBORS)
    elif had_neighbors and not shards and settings.neighbors is None:
        log.info(f"The stored neighbors are another engine's, so {engine} finds them again; --no-neighbors skips that")
        settings = replace(settings, neighbors=True)
    settings = _with_retraining(old, settings, same_engine=same_engine)
    for model, methods in models().items():
        kept += old.bundle.names(model) if same_engine and set(methods).isdisjoint(settings.train_for) else []
    with checkpoints_for(output) as checkpoints, new_folder(output, [old, taxonomy, constraints, *shards]) as folder:
        for name in kept:
            old.bundle.copy(name, folder)
        if same_engine and _index_holds(old, resources):
            shutil.copytree(old.bundle.index(), folder / INDEX, copy_function=shutil.copyfile)
        if taxonomy:
            store_taxonomy(folder, read_taxonomy(local(taxonomy)), old.annotations)
        if constraints:
            store_constraints(folder, [local(constraints)], old.ontology)
        description = {key: old.manifest[key] for key in ("digest", "go_release", "counts", "evidence")}
        _finish(folder, description, engine, shards, checkpoints, settings, resources)
    _announce(output)
    _announce_losses(old.bundle, Reference(output).bundle, settings)


def _announce_losses(old: Bundle, new: Bundle, settings: BuildSettings) -> None:
    unlike = f"Warning: unlike {old.folder}, {new.folder} has no"
    if lost := [model for model in models() if old.names(model) and not new.names(model)]:
        methods = ", ".join(method for model in lost for method in models()[model])
        reason = "training gave none" if settings.train else "they fit only its engine, and --no-train was given"
        log.warning(f"{unlike} trained models for {methods}: {reason}")
    if parts.NEIGHBORS in old and parts.NEIGHBORS not in new:
        log.warning(f"{unlike} stored neighbors: they fit only its engine, and --no-neighbors was given")


def _with_retraining(old: Reference, settings: BuildSettings, *, same_engine: bool) -> BuildSettings:
    """A model holds for its engine. Training options replace it only if there is training."""
    trained = [methods[0] for model, methods in models().items() if old.bundle.names(model)]
    asked = [name for name in TRAINING_OPTIONS if getattr(settings, name) != getattr(BuildSettings, name)]
    options = ", ".join(f"--{dashed(name)}" for name in ([] if same_engine else ["engine"]) + asked)
    if trained and options and settings.train and not (same_engine and settings.train_for):
        log.info(f"The models are trained again, because of {options}")
        return replace(settings, train_for=(*settings.train_for, *trained))
    if asked and not settings.train:
        log.info(f"With --no-train, {', '.join(f'--{dashed(name)}' for name in asked)} has no effect")
    return settings


def _index_holds(old: Reference, resources: Resources) -> bool:
    """Whether it is whole to the last byte, and from the release of the engine that is installed."""
    try:
        old.bundle.verify()
        Searcher(old, resources)
    except InputError:
        return False
    return bool(old.bundle.names(INDEX))


def _finish(
    folder: Path,
    description: dict[str, Any],
    engine_name: str,
    shards: Sequence[FilePath],
    checkpoints: Path,
    settings: BuildSettings,
    resources: Resources,
) -> None:
    """Add the index, neighbors and model. Each stage reads the reference as the one before left it."""
    engine = load(ENGINES, engine_name)(resources)
    description = {**description, "engine": {"name": engine_name, "version": engine.version()}}

    def sealed() -> Reference:
        seal(folder, description)
        return Reference(folder)

    reference = sealed()
    engine.require_memory(reference)
    parts.write_taxon_terms(folder, *reference.taxon_terms)
    if shards:
        lists = Shard.joined(Shard.read(path, reference) for path in shards).whole(reference)
        write_arrow(folder / parts.NEIGHBORS, parts.neighbor_columns(lists))
    if not (folder / INDEX).exists():
        log.info(f"Indexing {count(len(reference.sequences), 'distinct sequence')} for {engine_name}")
        (folder / INDEX).mkdir()
        engine.build_index(reference.sequences, folder / INDEX)
        reference = sealed()
    if settings.neighbors and parts.NEIGHBORS not in reference.bundle:
        shard = compute_shard(Searcher(reference, resources), np.arange(len(reference.sequences)), checkpoints)
        write_arrow(folder / parts.NEIGHBORS, parts.neighbor_columns(shard.whole(reference)))
    for model, methods in models().items():
        if settings.train and not reference.bundle.names(model):
            train(Searcher(reference, resources), folder / model, methods, settings, resources)
    seal(folder, description)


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
