"""CAFA submissions, in the text format of rounds 1-4 and Kaggle's of rounds 5 and 6."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, strings
from esgpfp.formats.table import decimals

TARGET_ID = r"^(T|M|EFI)\d{5,20}$"
# Fixed by the organisers, and case-sensitive.
KEYWORDS = frozenset(
    [
        "sequence alignment",
        "sequence-profile alignment",
        "profile-profile alignment",
        "phylogeny",
        "sequence properties",
        "physicochemical properties",
        "predicted properties",
        "protein interactions",
        "gene expression",
        "mass spectrometry",
        "genetic interactions",
        "protein structure",
        "literature",
        "genomic context",
        "synteny",
        "structure alignment",
        "comparative model",
        "predicted protein structure",
        "de novo prediction",
        "machine learning",
        "genome environment",
        "operon",
        "ortholog",
        "paralog",
        "homolog",
        "hidden Markov model",
        "clinical data",
        "genetic data",
        "natural language processing",
        "other functional information",
        "gradient boosted tree",
        "supervised learning",
    ]
)


def split_keywords(text: str) -> list[str]:
    return [word.strip() for word in text.strip().removesuffix(".").split(",")]


def cafa_header(author: str, model: int, keywords: Sequence[str]) -> bytes:
    return f"AUTHOR {author}\nMODEL {model}\nKEYWORDS {', '.join(keywords)}.\n".encode()


def rounded(scores: Array, kaggle: bool) -> Array:
    """To three significant figures for Kaggle, else to two decimals; never to 0."""
    scale = 10 ** (2 - np.floor(np.log10(scores))) if kaggle else 100
    return np.maximum(np.floor(scores * scale + 0.5 + 1e-9), 1) / scale


def score_texts(scores: Array, kaggle: bool) -> pa.Array:
    if not kaggle:
        return decimals(scores, 2)
    distinct, inverse = np.unique(scores, return_inverse=True)
    texts = [np.format_float_positional(score, 3, fractional=False, trim="0") for score in distinct]
    return strings(texts).take(inverse)


def taxon_in_id(target: str) -> str | None:
    """A T id is the taxon followed by seven digits."""
    match = re.fullmatch(r"T(\d+)\d{7}", target)
    return match[1] if match else None
