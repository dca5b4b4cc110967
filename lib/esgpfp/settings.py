"""Every option, declared once: its default, range and help. The command line and tables' headers follow from it."""

import datetime
import math
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import MISSING, dataclass, field, fields
from typing import Any

from esgpfp.registry import ENGINES, EXPORTS, METHODS
from esgpfp.runtime import limits
from esgpfp.runtime.errors import UsageError
from esgpfp.runtime.outputs import FilePath as FilePath

Taxon = int | str  # an NCBI id, or a name

EVIDENCE_FILTERS = ("all", "no-iea", "experimental")
TEAM = "[A-Za-z0-9]+"  # a name that CAFA takes
TASK_MEGABYTES = 300  # about the most that one batch needs, to be scored or evaluated
# The rules by which each challenge was scored.
PRESETS: dict[str, dict[str, Any]] = {
    "cafa2": {"propagation": "max", "step": 0.01, "max_terms": None, "roots": False},
    "kaggle": {"propagation": "fill", "step": 0.001, "max_terms": 500, "roots": True},
    "cafa6": {"propagation": "fill", "step": 0.001, "max_terms": 500, "roots": True, "by_knowledge": True},
}


@dataclass(frozen=True)
class Option:
    kind: type | Collection[str]  # the type of its values, or its choices
    help: str
    low: float | None = None
    high: float = math.inf
    metavar: str | None = None
    repeats: str | None = None  # its name on the command line, if it may be given several times

    def check(self, name: str, value: Any) -> None:
        if not isinstance(self.kind, type):
            require_choice(name, value, self.kind)
        elif self.low is not None:
            require_range(name, value, self.low, self.high)

    def parse(self, text: str) -> Any:
        """The value that a table's header states."""
        return text == "yes" if self.kind is bool else self.kind(text) if isinstance(self.kind, type) else text


def option(default: Any, *declaration: Any, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(*declaration, **more)})


def dashed(name: str) -> str:
    return name.replace("_", "-")


def require_range(name: str, value: float | None, low: float, high: float = math.inf) -> None:
    """Refuse a value outside [low, high], or not finite. None stands for an option's default."""
    if value is not None and not (low <= value <= high and math.isfinite(value)):
        wanted = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise UsageError(f"--{name} must be {wanted}, not {value:g}")


def require_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise UsageError(f"--{name} must be one of {', '.join(choices)}, not {value!r}")


def listed(values: Any) -> list[Any]:
    """One value given for several. A name would otherwise be taken letter by letter."""
    return [values] if isinstance(values, str) or not hasattr(values, "__iter__") else list(values)


@dataclass(frozen=True)
class Settings:
    @classmethod
    def options(cls) -> Iterator[tuple[str, Option]]:
        return ((own.name, own.metadata["option"]) for own in fields(cls))

    def __post_init__(self) -> None:
        for name, declared in self.options():
            if declared.repeats:
                object.__setattr__(self, name, tuple(listed(getattr(self, name))))
            for value in getattr(self, name) if declared.repeats else [getattr(self, name)]:
                declared.check(declared.repeats or dashed(name), value)


@dataclass(frozen=True, kw_only=True)
class Resources(Settings):
    """What a step may use of the machine."""

    threads: int | None = option(None, int, "Cores to use.  [default: all that this process may use]", 1, 1024)
    memory: int | None = option(None, int, "Memory limit.", 1, metavar="MB")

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
class BuildSettings(Settings):
    """What goes into a reference, and what is computed ahead for it."""

    engine: str | None = option(None, ENGINES, "[default: mmseqs; hmmer for a small reference if it is missing]")
    evidence: str = option("all", EVIDENCE_FILTERS, "Which annotations to keep.")
    keep_unannotated: bool = option(False, bool, "Keep sequences with no annotation.")
    neighbors: bool | None = option(
        None, bool, "Store each protein's own hits, so that ESG needs one search a query.  [default: as --from has]"
    )
    train: bool = option(True, bool, "Fit consensus; on a small reference, also the blend and PFP's expected accuracy.")
    train_for: tuple[str, ...] = option(
        (),
        ("consensus", "blend"),
        "Fit this method's model, even if that is slow or --from has one.",
        repeats="train-for",
    )
    train_size: int | None = option(None, int, "Proteins to train on.  [default: what suits the engine]", 1)
    labels: str = option("auto", ("auto", "experimental", "all"), "What the blend and PFP learn to predict.")
    seed: int = option(1, int, "Chooses the training sample.", 0, 2**31 - 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.train_for and not self.train:
            raise UsageError("--train-for needs --train; turn that on, or leave both out")


@dataclass(frozen=True, kw_only=True)
class SearchSettings(Settings):
    """How far and how carefully to search."""

    levels: int = option(2, int, "ESG's levels: 1 is the query's hits, 2 adds their hits.", 1, limits.MAX_LEVELS)
    hits_per_level: int = option(50, int, "ESG's N, the hits that count in each search.", 1, limits.MAX_HITS)
    max_hits: int = option(100, int, "Hits kept at level 1.", 1, limits.MAX_HITS)
    sensitivity: str = option("default", ("fast", "default", "sensitive"), "Speed against remote homologs.")
    exclude_self: bool = option(False, bool, "Ignore entries with the query's id or sequence.")
    genetic_code: int | None = option(
        None, int, "For nucleotide queries: NCBI's number.  [default: 1 or 11; 4 if it fits]", 1, 33
    )

    @property
    def first_level_hits(self) -> int:
        return max(self.max_hits, self.hits_per_level)


@dataclass(frozen=True, kw_only=True)
class FamSettings(Settings):
    """Which associations a FAM keeps. The defaults give the FAM that every reference stores."""

    min_probability: float = option(0.1, float, "Leave out weaker associations.", 0, 1)
    min_count: int = option(1, int, "Leave out pairs that fewer proteins share.", 1)
    pseudo_count: float = option(0.05, float, "The e of the paper's Eq. 6.", 0)


@dataclass(frozen=True, kw_only=True)
class ScoreSettings(Settings):
    """How hits become scores. Each method names the options from `fam` on that it reads."""

    method: str | None = option(None, METHODS, "[default: consensus; for CAFA, use blend]")
    min_score: float | None = option(
        None, float, "Leave out terms below this.  [default: 0.1 for consensus, else 0.01]", 0, 1
    )
    ancestors: bool = option(False, bool, "consensus: also write the terms that only repeat the score of one below.")
    top_k: int | None = option(None, int, "Keep only this many terms of each aspect.", 1)
    taxon: Taxon | None = option(
        None,
        str,
        "The organism: an NCBI id, a name, auto or none.  [default: auto for consensus and blend]",
        metavar="TAXON",
    )
    ignore_better_than: float = option(0.0, float, "Ignore the query's hits below this E-value, at every level.", 0)
    add_terms: tuple[FilePath, ...] = option(
        (), str, "Join another tool's terms, such as InterProScan's.", metavar="FILE", repeats="add-terms"
    )
    fam: FilePath | None = option(None, str, "ESG, PFP: a FAM from `esgpfp fam`.", metavar="FILE")
    no_fam: bool = option(False, bool, "PFP: use no FAM, not even the reference's.")
    max_evalue: float | None = option(None, float, "Ignore worse hits.  [default: the method's]", 1e-170)
    use_levels: int | None = option(None, int, "ESG: levels to use.  [default: as searched]", 1, limits.MAX_LEVELS)
    use_hits: int | None = option(None, int, "Hits to use.  [default: the method's]", 1, limits.MAX_HITS)
    stage_weight: float = option(0.5, float, "ESG: the share of its weight that a hit keeps from its own hits.", 0, 1)
    propagate: bool = option(False, bool, "ESG: hits also vote for the ancestors of their terms.")
    fam_threshold: float = option(0.7, float, "ESG: use only associations above this.", 0, 1)
    parent_transfer: bool = option(False, bool, "PFP: pass score on to ancestors.")
    vote_weight: str = option("bits", ("bits", "identity"), "vote: bit score, or bit score x identity.")
    experimental_only: bool = option(False, bool, "vote, naive: count only experimental annotations.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fam is not None and self.no_fam:
            raise UsageError("give --fam or --no-fam, not both")


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(Settings):
    """The rules of an evaluation, CAFA2's by default, and the extras to compute."""

    propagation: str = option("max", ("max", "fill"), "[kaggle, cafa6: fill]")
    step: float = option(0.01, float, "Between thresholds.  [kaggle, cafa6: 0.001]", 0.0001, 1)
    max_terms: int | None = option(None, int, "For each protein and aspect.  [default: all; kaggle, cafa6: 500]", 1)
    roots: bool = option(False, bool, "Count the three root terms.  [kaggle, cafa6: yes]")
    by_knowledge: bool = option(False, bool, "Average over no, limited and partial knowledge.  [cafa6: yes]")
    mode: str = option("full", ("full", "partial"), "Average over all proteins, or over those with a prediction.")
    cutoffs: tuple[float, ...] = option((0.35,), float, "For the papers' measures.", 0, 1, repeats="cutoff")
    min_positives: int = option(10, int, "Proteins that a term needs to have an AUC.", 1)
    bootstrap: int = option(0, int, "Resamples for 95% intervals and paired tests.", 0, limits.MAX_RESAMPLES)
    seed: int = option(1, int, "For the resamples.", 0)
    per_protein: bool = option(False, bool, "Write a row for each protein.")
    by_depth: bool = option(False, bool, "Write PFP's specificity and coverage by GO depth.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.cutoffs:
            raise UsageError("give at least one --cutoff")

    @classmethod
    def preset(cls, name: str, **changes: Any) -> EvaluateSettings:
        require_choice("preset", name, PRESETS)
        return cls(**{**PRESETS[name], **changes})


@dataclass(frozen=True, kw_only=True)
class ExportSettings(Settings):
    """The format to write. Each format reads only its own options."""

    format: str = option(MISSING, EXPORTS, "The format to write.")
    author: str | None = option(None, str, "cafa: the team, in letters and digits.  [default: as in the output's name]")
    model: int = option(1, int, "cafa: the model's number.", 1, 3)
    keywords: str | None = option(None, str, "cafa: keywords with commas between.  [default: the method's]")
    zip: bool = option(False, bool, "cafa: a zip with a file for each taxon, as when FILE ends in .zip.")
    cafa_round: int = option(4, int, "cafa: before round 4, file names lack _go and taxa differ.", 1, 4)
    max_terms: int = option(1500, int, "cafa, kaggle: terms for each target.", 1, limits.MAX_SUBMITTED_TERMS)
    confidence: str = option("medium", ("high", "medium", "any"), "The lowest to keep, except in a submission.")
    terms: str | None = option(None, ("specific", "ancestors"), "[default: what the format's readers need]")
    taxon: Taxon | None = option(None, str, "gaf: the organism's NCBI id or name.", metavar="TAXON")
    protein_features: bool = option(False, bool, "gff3: with no gene models, write a feature on each protein.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.author is not None and not re.fullmatch(TEAM, self.author):
            raise UsageError(f"--author must be letters and digits only, as CAFA requires, not {self.author!r}")


@dataclass(frozen=True, kw_only=True)
class EnrichSettings(Settings):
    """Which terms count in an enrichment test."""

    confidence: str = option("medium", ("high", "medium", "any"), "The lowest confidence that counts.")
    fdr: float = option(0.05, float, "The figure shows terms up to this false discovery rate.", 1e-300, 1)


@dataclass(frozen=True, kw_only=True)
class BenchmarkSettings(Settings):
    """How targets are chosen: by a seeded hold-out, or by time if there is a date or a later release."""

    date: str | None = option(None, str, "Time split of one GAF: rows after this day are new.", metavar="YYYY-MM-DD")
    evidence: str | None = option(None, EVIDENCE_FILTERS, "The truth.  [default: all; experimental in a time split]")
    species: tuple[Taxon, ...] = option((), str, "Only these, by NCBI id or name.", metavar="TAXON", repeats="species")
    hold_out: tuple[Taxon, ...] = option(
        (), str, "This whole clade leaves the reference, and gives the targets.", metavar="TAXON", repeats="hold-out"
    )
    per_species: int | None = option(
        None, int, "Hold-out: targets for each species.  [default: 200, and at most a fifth of all proteins]", 1
    )
    seed: int = option(1, int, "Hold-out: chooses the targets.", 0)
    require_hit: bool = option(False, bool, "Hold-out: only targets with an annotated hit below E = 0.01.")
    max_identity: float | None = option(None, float, "Hold-out: only targets with no significant hit above this.", 0, 1)
    engine: str | None = option(None, ENGINES, "For the two rules above.  [default: as for `build`]")

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            datetime.date.fromisoformat(self.date or "2000-01-01")
        except ValueError as error:
            raise UsageError(f"--date must be like 2014-01-20, not {self.date!r}") from error
