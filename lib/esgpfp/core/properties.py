"""Cheap properties of a sequence: composition, and the stretches that mark signal peptides and membranes."""

from collections.abc import Sequence

import numpy as np

from esgpfp.core.arrays import Array, rank_in_run, slices

_RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
# Kyte and Doolittle 1982, in the order above; other letters count as 0.
_HYDROPATHY = np.array(
    [1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8, 1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3, 0]
)
_CLASSES = ("AG", "ILMV", "FWY", "C", "DE", "KR", "NQH", "ST", "P")
_CODE = np.array([_RESIDUES.index(chr(byte)) if chr(byte) in _RESIDUES else 20 for byte in range(256)])
_CLASS = np.array([*(next(n for n, group in enumerate(_CLASSES) if letter in group) for letter in _RESIDUES), 0])
_END = 30  # residues that count as a terminus

# The first columns, which the trees also see.
SUMMARY = ("length", "signal", "membrane", "membrane_share", "hydropathy", "basic_patch", "n_charge", "disorder")


def sequence_properties(sequences: Sequence[str]) -> Array:
    """Sequence x property."""
    return np.vstack([_properties(sequences[part]) for part in slices(len(sequences), 2000)])


def _properties(sequences: Sequence[str]) -> Array:
    sequences = [sequence or "X" for sequence in sequences]
    count, lengths = len(sequences), np.array([len(sequence) for sequence in sequences])
    code = _CODE[np.frombuffer("".join(sequences).encode(), np.uint8)]
    owner = np.repeat(np.arange(count), lengths)
    place = rank_in_run(owner)
    left = lengths[owner] - place

    def shares(values: Array, kinds: int, where: Array | slice = slice(None)) -> Array:
        counts = np.bincount((owner * kinds + values)[where], minlength=count * kinds).reshape(count, kinds)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def windows(tenths: Array, size: int) -> Array:
        """The mean of the window that starts at each residue. Whole numbers keep it free of other sequences."""
        sums = np.cumsum(np.concatenate([[0], tenths[code], np.zeros(size - 1, int)]))
        return np.where(left >= size, (sums[size:] - sums[:-size]) / (10 * size), 0)

    def highest(values: Array, where: Array | bool = True) -> Array:
        return np.maximum.reduceat(values * where, np.cumsum(lengths) - lengths)

    def marks(letters: str) -> Array:
        return np.array([10 * (letter in letters) for letter in _RESIDUES + "X"])

    hydropathy = np.rint(10 * _HYDROPATHY).astype(int)
    whole, start, end = shares(code, 21), shares(code, 21, place < _END), shares(code, 21, left <= _END)
    helices = windows(hydropathy, 19)
    summary = [
        np.log(lengths),
        highest(windows(hydropathy, 10), place < _END),
        highest(helices, place >= _END),
        np.sqrt(np.bincount(owner, helices > 1.6) / lengths),
        (whole * _HYDROPATHY).sum(axis=1),
        highest(windows(marks("KR"), 7)),
        (start * (marks("R") - marks("DE"))).sum(axis=1) / 10,
        np.bincount(owner, windows(marks("PESQKG"), 25) > 0.6) / lengths,
    ]
    pairs = shares(_CLASS[code] * len(_CLASSES) + np.roll(_CLASS[code], -1), len(_CLASSES) ** 2, left > 1)
    return np.column_stack([*summary, *np.sqrt([whole, start, end]), np.sqrt(pairs)])
