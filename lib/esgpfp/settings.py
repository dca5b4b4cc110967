"""Every option with its default and range. This module imports nothing heavy, so `--help` is quick."""

import datetime
import math
import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from esgpfp import limits
from esgpfp.errors import UsageError

FilePath = str | os.PathLike[str]

ENGINES = ("mmseqs", "psiblast", "hmmer")
EVIDENCE_FILTERS = ("all", "no-iea", "experimental")
LABELS = ("auto", "experimental", "all")
SENSITIVITIES = ("fast", "default", "sensitive")
METHODS = ("blend", "esg", "pfp", "top", "vote", "naive")
VOTE_WEIGHTS = ("bits", "identity")
PROPAGATIONS = ("max", "fill")
MODES = ("full", "partial")
SUBMISSION_FORMATS = ("cafa", "kaggle")
EXPORT_FORMATS = (*SUBMISSION_FORMATS, "gaf", "pairs", "topgo", "gmt")
EXPORT_CONFIDENCES = ("high", "medium", "any")
EXPORT_TERMS = ("specific", "ancestors")
PLOT_FORMATS = ("pdf", "png")
DEFAULT_PARTS = 4
TASK_MEGABYTES = 300  # about the most that one batch needs, to be scored or evaluated

# The rules by which each challenge was scored.
PRESETS: dict[str, dict[str, Any]] = {
    "cafa2": {"propagation": "max", "step": 0.01, "max_terms": None, "roots": False},
    "kaggle": {"propagation": "fill", "step": 0.001, "max_terms": 500, "roots": True},
}


def require_range(option: str, value: float | None, low: float, high: float = math.inf) -> None:
    """Refuse a value outside [low, high], or not finite. None stands for an option's default."""
    if value is not None and not (low <= value <= high and math.isfinite(value)):
        wanted = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise UsageError(f"--{option} must be {wanted}, not {value:g}")


def listed(values: Any) -> list[Any]:
    """One name or path given for several would otherwise be taken letter by letter."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)


def require_choice(option: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"--{option} must be one of {', '.join(choices)}, not {value!r}")


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What a step may use of the machine."""

    threads: int | None = None  # None: every core that this process may use
    memory: int | None = None  # in MB

    def __post_init__(self) -> None:
        require_range("threads", self.threads, 1, 1024)
        require_range("memory", self.memory, 1)

    @property
    def cores(self) -> int:
        if self.threads:
            return self.threads
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    @property
    def workers(self) -> int:
        """How many tasks can run side by side, in half of the memory."""
        if self.memory is None:
            return self.cores
        return max(1, min(self.cores, self.memory // (2 * TASK_MEGABYTES)))


@dataclass(frozen=True, kw_only=True)
class BuildSettings:
    """What goes into a reference, and what is computed ahead for it."""

    engine: str | None = None  # None: MMseqs2 if it is installed, or the source reference's engine
    evidence: str = "all"
    keep_unannotated: bool = False
    neighbors: bool = False
    train: bool = True
    train_size: int | None = None  # None: what suits the engine
    labels: str = "auto"
    seed: int = 1

    def __post_init__(self) -> None:
        require_choice("engine", self.engine, ENGINES)
        require_choice("evidence", self.evidence, EVIDENCE_FILTERS)
        require_choice("labels", self.labels, LABELS)
        require_range("train-size", self.train_size, 1)
        require_range("seed", self.seed, 0, 2**31 - 1)


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    """How far and how carefully to search."""

    levels: int = 2
    hits_per_level: int = 50
    max_hits: int = 100  # kept at level 1, for PFP and the blend
    sensitivity: str = "default"
    exclude_self: bool = False

    def __post_init__(self) -> None:
        require_range("levels", self.levels, 1, limits.MAX_LEVELS)
        require_range("hits-per-level", self.hits_per_level, 1, limits.MAX_HITS)
        require_range("max-hits", self.max_hits, 1, limits.MAX_HITS)
        require_choice("sensitivity", self.sensitivity, SENSITIVITIES)

    @property
    def first_level_hits(self) -> int:
        return max(self.max_hits, self.hits_per_level)


@dataclass(frozen=True, kw_only=True)
class FamSettings:
    """Which associations a FAM keeps. The defaults give the FAM that every reference stores."""

    min_probability: float = 0.1
    min_count: int = 1
    pseudo_count: float = 0.05

    def __post_init__(self) -> None:
        require_range("min-probability", self.min_probability, 0, 1)
        require_range("min-count", self.min_count, 1)
        require_range("pseudo-count", self.pseudo_count, 0)


@dataclass(frozen=True, kw_only=True)
class ScoreSettings:
    """How hits become scores. Each method reads only its own options."""

    method: str | None = None  # None: blend on a trained reference, else esg
    min_score: float = 0.01
    top_k: int | None = None
    taxon: str | None = None  # an NCBI id, a name, "auto" or "none"; None: auto for blend, else none
    fam: FilePath | None = None
    no_fam: bool = False
    max_evalue: float | None = None  # None: the method's own
    ignore_better_than: float = 0.0
    # ESG
    use_levels: int | None = None  # None: all that were searched
    use_hits: int | None = None  # None: the search's hits a level for ESG, and 100 for PFP and vote
    stage_weight: float = 0.5
    propagate: bool = False
    fam_threshold: float = 0.7
    # PFP
    parent_transfer: bool = False
    # vote and naive
    vote_weight: str = "bits"
    experimental_only: bool = False

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        require_choice("vote-weight", self.vote_weight, VOTE_WEIGHTS)
        require_range("min-score", self.min_score, 0, 1)
        require_range("top-k", self.top_k, 1)
        require_range("max-evalue", self.max_evalue, 1e-170)
        require_range("ignore-better-than", self.ignore_better_than, 0)
        require_range("use-levels", self.use_levels, 1, limits.MAX_LEVELS)
        require_range("use-hits", self.use_hits, 1, limits.MAX_HITS)
        require_range("stage-weight", self.stage_weight, 0, 1)
        require_range("fam-threshold", self.fam_threshold, 0, 1)
        if self.fam is not None and self.no_fam:
            raise UsageError("give --fam or --no-fam, not both")


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings:
    """The rules of an evaluation, CAFA2's by default, and the extras to compute."""

    propagation: str = "max"
    step: float = 0.01
    max_terms: int | None = None  # for each protein and aspect
    roots: bool = False
    mode: str = "full"
    cutoffs: tuple[float, ...] = (0.35,)  # for the papers' measures
    min_positives: int = 10  # for a term to have an AUC
    bootstrap: int = 0
    seed: int = 1
    per_protein: bool = False
    by_depth: bool = False

    def __post_init__(self) -> None:
        require_choice("propagation", self.propagation, PROPAGATIONS)
        require_choice("mode", self.mode, MODES)
        require_range("step", self.step, 0.0001, 1)
        require_range("max-terms", self.max_terms, 1)
        require_range("min-positives", self.min_positives, 1)
        require_range("bootstrap", self.bootstrap, 0, limits.MAX_RESAMPLES)
        require_range("seed", self.seed, 0)
        require_range("cutoff", min(self.cutoffs, default=-1), 0, 1)
        require_range("cutoff", max(self.cutoffs), 0, 1)

    @classmethod
    def preset(cls, name: str, **changes: Any) -> "EvaluateSettings":
        require_choice("preset", name, PRESETS)
        return cls(**{**PRESETS[name], **changes})


@dataclass(frozen=True, kw_only=True)
class ExportSettings:
    """The format to write. Each format reads only its own options."""

    format: str
    # cafa
    author: str = "esgpfp"
    model: int = 1
    keywords: str | None = None  # None: those that describe the method
    zip: bool = False  # also chosen by an output name that ends in .zip
    cafa_round: int = 4
    # cafa and kaggle
    max_terms: int = limits.MAX_SUBMITTED_TERMS
    # gaf, pairs, topgo and gmt
    confidence: str = "medium"
    terms: str | None = None  # None: what the format's readers need
    # gaf
    taxon: int | None = None

    def __post_init__(self) -> None:
        require_choice("format", self.format, EXPORT_FORMATS)
        require_choice("confidence", self.confidence, EXPORT_CONFIDENCES)
        require_choice("terms", self.terms, EXPORT_TERMS)
        require_range("model", self.model, 1, 3)
        require_range("cafa-round", self.cafa_round, 1, 4)
        require_range("max-terms", self.max_terms, 1, limits.MAX_SUBMITTED_TERMS)
        require_range("taxon", self.taxon, 1)
        if len(self.author.split()) != 1 or not self.author.isprintable() or " " in self.author:
            raise UsageError(f"--author must be one word, not {self.author!r}")


@dataclass(frozen=True, kw_only=True)
class BenchmarkSettings:
    """How targets are chosen: by a seeded hold-out, or by time if there is a date or a later release."""

    evidence: str | None = None  # of the truth; None: all for a hold-out, experimental for a time split
    date: str | None = None  # YYYY-MM-DD: annotations after this day are the truth
    # hold-out
    per_species: int = 200
    species: tuple[int, ...] = ()  # empty: all
    seed: int = 1
    require_hit: bool = False
    max_identity: float | None = None
    engine: str | None = None  # for the two rules above

    def __post_init__(self) -> None:
        require_choice("evidence", self.evidence, EVIDENCE_FILTERS)
        require_choice("engine", self.engine, ENGINES)
        require_range("per-species", self.per_species, 1)
        require_range("seed", self.seed, 0)
        require_range("max-identity", self.max_identity, 0, 1)
        try:
            datetime.date.fromisoformat(self.date or "2000-01-01")
        except ValueError as error:
            raise UsageError(f"--date must be like 2014-01-20, not {self.date!r}") from error
