"""Every rule that one file of a CAFA or Kaggle submission breaks, each with its line."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, run_starts, to_numpy
from esgpfp.core.ontology import Ontology
from esgpfp.formats.cells import NUMBER, WHITESPACE, Cells
from esgpfp.formats.submission import KEYWORDS, MAX_TEXT_ROWS, FileName, rounded, split_keywords, target_fault
from esgpfp.formats.text import Lines, TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.limits import MAX_SUBMITTED_TERMS
from esgpfp.settings import TEAM

_HEADER_LINES = {
    "AUTHOR": (rf"AUTHOR\s+{TEAM}", "AUTHOR and one word of letters and digits"),
    "MODEL": (r"MODEL\s+[123]", "MODEL and 1, 2 or 3"),
    "KEYWORDS": (r"KEYWORDS\s+\S.*", "KEYWORDS and a list with commas"),
    "ACCURACY": (r"ACCURACY\s+[123]\s+PR=(0\.\d\d|1\.00);\s+RC=(0\.\d\d|1\.00)", "like ACCURACY 1 PR=0.75; RC=0.31"),
}


def is_cafa_text(file: TextFile) -> bool:
    """Whether a submission is meant as rounds 1-4's, even if its header is broken."""
    return any(line.upper().split()[:1] in ([word] for word in (*_HEADER_LINES, "END")) for line in file.head)


class Checker:
    def __init__(self, file: TextFile, name: FileName | None, kaggle: bool, ontology: Ontology | None):
        """The content must agree with the `name`, if there is one."""
        self.file, self.name, self.kaggle, self.ontology = file, name, kaggle, ontology
        self.rows = 0
        self.terms_of: Counter[str] = Counter()
        self.texts_of: Counter[str] = Counter()
        self._pairs: list[tuple[Array, Array]] = []
        self._numbers: dict[str, int] = {}

    def problems(self) -> Iterator[InputError]:
        header_lines, end, last = 0, None, 0
        if not self.kaggle:
            header_lines, found = self._header()
            yield from found
        for lines in self.file:
            last = int(lines.numbers[-1])
            lines = lines.where(lines.numbers > header_lines)
            if not self.kaggle:
                ends = lines.numbers[to_numpy(pc.equal(pc.ascii_trim_whitespace(lines.text), "END"))]
                end = end or (int(ends[0]) if len(ends) else None)
                lines = lines.where(lines.numbers < (end or np.inf))
            yield from sorted(self._rows(lines), key=lambda problem: problem.line or 0)
        yield from self._repeats()
        if not self.kaggle and end != last:
            problem = "nothing may follow END" if end else "the last line must be END"
            yield InputError(problem, self.file.path, end + 1 if end else last)
        if not self.rows:
            yield InputError("there is no prediction", self.file.path, last)

    def _header(self) -> tuple[int, list[InputError]]:
        head = self.file.head
        words = ["".join(line.split()[:1]).upper() for line in head]
        length = next((index for index, word in enumerate(words) if word and word not in _HEADER_LINES), len(head))
        found, named = [], {"AUTHOR": self.name.team, "MODEL": str(self.name.model)} if self.name else {}
        for number, (word, line) in enumerate(zip(words[:length], head, strict=False), 1):
            pattern, form = _HEADER_LINES.get(word, ("(?!)", "filled; blank lines are not allowed"))
            if not re.fullmatch(pattern, line.strip()):
                found.append(InputError(f"the line must be {form}", self.file.path, number))
            elif word == "KEYWORDS" and (unknown := [k for k in split_keywords(line.strip()[8:]) if k not in KEYWORDS]):
                found.append(
                    InputError(f"not among the organisers' keywords: {examples(unknown)}", self.file.path, number)
                )
            elif word in named and line.split()[1] != named[word]:
                found.append(InputError(f"the file's name says {word} {named[word]}", self.file.path, number))
        if not re.fullmatch("AUTHOR MODEL( KEYWORDS( ACCURACY){0,3})?", " ".join(filter(None, words[:length]))):
            order = "AUTHOR and MODEL; then KEYWORDS may follow, and after KEYWORDS up to three ACCURACY lines"
            found.insert(0, InputError(f"the file must begin with {order}", self.file.path, 1))
        return length, found

    def _rows(self, lines: Lines) -> Iterator[InputError]:
        cells = Cells.split(lines, "\t" if self.kaggle else WHITESPACE)
        if self.kaggle:
            in_words = to_numpy(pc.equal(cells.raw(1), "Text"))
            yield from self._descriptions(cells.where(in_words))
            cells = cells.where(~in_words)
        shaped = cells.widths == 3
        fields = "three fields with tabs between" if self.kaggle else "three fields"
        yield from _each(cells, shaped, f"a row needs {fields} (target, term, score), not {{}}", cells.lines.text)
        cells = cells.where(shaped)
        target, term, score = (cells.raw(column) for column in range(3))
        well_formed = _matches(term, r"^GO:\d{7}$")
        yield from _each(cells, well_formed, "{} is not a GO id", term)
        if self.ontology is not None:
            yield from _each(cells, ~well_formed | (self.ontology.find(term) >= 0), "{} is not in the ontology", term)
        yield from _each(cells, *self._score_rule(score), score)
        yield from self._targets(cells, self.terms_of, MAX_SUBMITTED_TERMS, "terms")
        codes = [self._numbers.setdefault(name, len(self._numbers)) for name in pc.unique(target).to_pylist()]
        numbers = np.array(codes, np.int64)[to_numpy(target.dictionary_encode().indices)][well_formed]
        digits = to_numpy(pc.utf8_slice_codeunits(term.filter(well_formed), 3).cast(pa.int64()))
        self._pairs.append((numbers * 10**7 + digits, cells.lines.numbers[well_formed]))

    def _descriptions(self, cells: Cells) -> Iterator[InputError]:
        """CAFA6's rows in words."""
        shaped, form = cells.widths == 4, "four fields with tabs between (target, Text, score, sentence)"
        yield from _each(cells, shaped, f"a Text row needs {form}, not {{}}", cells.lines.text)
        cells = cells.where(shaped)
        score, sentence = cells.raw(2), cells.raw(3)
        yield from _each(cells, *self._score_rule(score), score)
        yield from _each(cells, _matches(sentence, "^[ -~]+$"), "the sentence {} must be in printable ASCII", sentence)
        yield from self._targets(cells, self.texts_of, MAX_TEXT_ROWS, "Text rows")

    def _score_rule(self, score: pa.Array) -> tuple[Array, str]:
        if not self.kaggle:
            good = _matches(score, r"^(0\.(0[1-9]|[1-9]\d)|1\.00)$")
            return good, "the score {} must have two decimals, from 0.01 to 1.00"
        values = to_numpy(pc.if_else(_matches(score, NUMBER), score, "0").cast(pa.float64()))
        inside = (values > 1e-300) & (values <= 1)
        values = np.where(inside, values, 1)
        short = np.isclose(values, rounded(values, kaggle=True), rtol=1e-9, atol=0)
        return inside & short, "the score {} must be above 0 and at most 1, with up to three significant figures"

    def _targets(self, cells: Cells, seen: Counter[str], limit: int, what: str) -> Iterator[InputError]:
        """Each target is judged once, however many rows it has."""
        self.rows += len(cells)
        coded, taxon = cells.raw(0).dictionary_encode(), self.name.taxon if self.name else None
        codes = to_numpy(coded.indices)
        _, firsts, counts = (own.tolist() for own in np.unique(codes, return_index=True, return_counts=True))
        for code, (name, first, rows) in enumerate(zip(coded.dictionary.to_pylist(), firsts, counts, strict=True)):
            before = seen[name]
            seen[name] += rows
            if not before and (fault := target_fault(name, taxon, self.kaggle)):
                yield cells.lines.error(first, fault)
            if before <= limit < before + rows:
                over = np.flatnonzero(codes == code)[limit - before]
                yield cells.lines.error(int(over), f"{examples([name])} has more than {limit:,} {what}")

    def _repeats(self) -> Iterator[InputError]:
        pairs, numbers = (np.concatenate(parts) for parts in zip(*self._pairs, strict=True))
        order = np.argsort(pairs, kind="stable")
        for number in np.sort(numbers[order[~run_starts(pairs[order])]]):
            yield InputError("this target and term stand on an earlier line too", self.file.path, int(number))


def _matches(texts: pa.Array, pattern: str) -> Array:
    return to_numpy(pc.match_substring_regex(texts, pattern))


def _each(cells: Cells, good: Array, message: str, values: pa.Array) -> Iterator[InputError]:
    for index in np.flatnonzero(~good):
        yield cells.lines.error(int(index), message.format(examples([values[index].as_py()])))
