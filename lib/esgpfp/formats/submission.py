"""CAFA submissions, in the text format of rounds 1-4 and Kaggle's of rounds 5 and 6."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, strings
from esgpfp.formats.table import decimals
from esgpfp.runtime.errors import examples
from esgpfp.settings import TEAM

MAX_TEXT_ROWS = 5  # CAFA6's descriptions in words, for each target
LAST_TEXT_ROUND = 4
CAFA4_TAXA = (
    *("287", "3702", "4577", "6239", "7227", "7955", "9606", "9823", "10090", "10116", "44689", "83333", "99287"),
    *("226900", "243273", "284812", "559292"),
)
# Fixed by the organisers, and case-sensitive.
KEYWORDS = (
    *("sequence alignment", "sequence-profile alignment", "profile-profile alignment", "hidden Markov model", "k-mers"),
    *("homolog", "ortholog", "paralog", "phylogeny", "genomic context", "genome environment", "synteny", "operon"),
    *("sequence properties", "physicochemical properties", "predicted properties", "de novo prediction"),
    *("protein structure", "predicted protein structure", "structure alignment", "comparative model"),
    *("protein interactions", "genetic interactions", "gene expression", "mass spectrometry", "genetic data"),
    *("clinical data", "other functional information", "literature", "natural language processing", "bag-of-words"),
    *("tf-idf", "word embeddings", "latent dirichlet allocation", "machine learning", "supervised learning"),
    *("unsupervised learning", "linear regression", "logistic regression", "support vector machine", "decision tree"),
    *("random forest", "gradient boosted tree", "neural network", "convolutional neural network", "deep learning"),
    *("recurrent neural network", "autoencoders"),
)


class FileName(NamedTuple):
    """What the name of a file in CAFA's text format states."""

    team: str
    model: int
    taxon: str
    cafa_round: int

    @classmethod
    def parse(cls, name: str) -> FileName | None:
        match = re.fullmatch(rf"({TEAM})_([123])_([A-Za-z0-9]+)(_go)?\.txt", name)
        return cls(match[1], int(match[2]), match[3], 4 if match[4] else 3) if match else None

    def __str__(self) -> str:
        return f"{self.team}_{self.model}_{self.taxon}{'_go' * (self.cafa_round > 3)}.txt"


def taxon_fault(taxon: str, cafa_round: int) -> str | None:
    if cafa_round == 4 and taxon not in CAFA4_TAXA:
        return f"the taxon {taxon} is not among CAFA4's, which are {', '.join(CAFA4_TAXA)}"
    return None


def target_fault(target: str, taxon: str | None, kaggle: bool) -> str | None:
    """`taxon` is that of the target's file, if it is known."""
    if kaggle:
        return None if re.fullmatch(r"\S+", target) else f"the target {examples([target])} must be one word"
    if not re.fullmatch(r"(T|M|EFI)[0-9]{5,20}", target):
        return f"the target {examples([target])} must be T, M or EFI and 5 to 20 digits"
    if taxon and taxon.isdigit() and target[0] == "T" and not target.startswith(taxon, 1):
        return f"the target {examples([target])} is not of its file's taxon, {taxon}"
    return None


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
    match = re.fullmatch(r"T([0-9]{1,9})[0-9]{7}", target)
    return match[1] if match else None
