"""Every rule that a CAFA or Kaggle submission breaks, each with its line."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, run_starts, to_numpy
from esgpfp.core.ontology import Ontology
from esgpfp.formats.cells import NUMBER, WHITESPACE, Cells
from esgpfp.formats.score_rows import members
from esgpfp.formats.submission import KEYWORDS, TARGET_ID, rounded, split_keywords
from esgpfp.formats.text import Lines, TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.limits import MAX_SUBMITTED_TERMS
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

PROBLEMS_SHOWN = 50
_FILE_NAME = re.compile(r"(?P<author>[^_]+)_(?P<model>[123])_[^_]+(_go)?\.txt")
_HEADER_LINES = {
    "AUTHOR": (r"AUTHOR\s+\S+", "AUTHOR and one word"),
    "MODEL": (r"MODEL\s+[123]", "MODEL and 1, 2 or 3"),
    "KEYWORDS": (r"KEYWORDS\s+\S.*", "KEYWORDS and a list with commas"),
    "ACCURACY": (r"ACCURACY\s+[123]\s+PR=(0\.\d\d|1\.00);\s+RC=(0\.\d\d|1\.00)", "like ACCURACY 1 PR=0.75; RC=0.31"),
}


def first_problems(submission: FilePath, format: str | None, ontology: Ontology | None) -> list[str]:
    problems: list[str] = []
    files = 0
    for member, file in members(submission):
        files += 1
        kaggle = format == "kaggle" if format else not _is_cafa_text(file)
        checker = Checker(file, kaggle, ontology)
        for problem in checker.problems(member):
            if len(problems) == PROBLEMS_SHOWN:
                return [*problems, f"... stopped after {PROBLEMS_SHOWN} problems"]
            problems.append(str(problem))
        rules = "Kaggle's rules" if kaggle else "CAFA's rules"
        log.info(
            f"{file.path}: checked {count(checker.rows, 'row')} of {count(len(checker.terms_of), 'target')} by {rules}"
        )
    return problems if files else [f"{submission}: the zip archive is empty"]


def _is_cafa_text(file: TextFile) -> bool:
    """Whether a submission is meant as rounds 1-4's, even if its header is broken."""
    return any(line.upper().split()[:1] in ([word] for word in (*_HEADER_LINES, "END")) for line in file.head)


class Checker:
    """Finds every broken rule in one file."""

    def __init__(self, file: TextFile, kaggle: bool, ontology: Ontology | None):
        self.file, self.kaggle, self.ontology = file, kaggle, ontology
        self.rows = 0
        self.terms_of: Counter[str] = Counter()
        self._pairs: list[tuple[Array, Array]] = []
        self._numbers: dict[str, int] = {}

    def problems(self, member: str | None) -> Iterator[InputError]:
        header_lines, end, last = 0, None, 0
        if not self.kaggle:
            header_lines, found = self._header()
            yield from found
            yield from self._file_name(member)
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
        found = []
        for number, (word, line) in enumerate(zip(words[:length], head, strict=False), 1):
            pattern, form = _HEADER_LINES.get(word, ("(?!)", "filled; blank lines are not allowed"))
            if not re.fullmatch(pattern, line.strip()):
                found.append(InputError(f"the line must be {form}", self.file.path, number))
            elif word == "KEYWORDS" and (unknown := [k for k in split_keywords(line.strip()[8:]) if k not in KEYWORDS]):
                found.append(
                    InputError(f"not among the organisers' keywords: {examples(unknown)}", self.file.path, number)
                )
        if not re.fullmatch("AUTHOR MODEL( KEYWORDS)?( ACCURACY){0,3}", " ".join(filter(None, words[:length]))):
            order = "AUTHOR, MODEL, then optionally KEYWORDS and up to three ACCURACY lines"
            found.insert(0, InputError(f"the file must begin with {order}", self.file.path, 1))
        return length, found

    def _file_name(self, member: str | None) -> Iterator[InputError]:
        if member is None:
            return
        match = _FILE_NAME.fullmatch(PurePosixPath(member).name)
        if not match:
            yield InputError("the name must be team_model_taxon_go.txt, with no '_' in the team", self.file.path)
        elif not any(line.split() == ["MODEL", match["model"]] for line in self.file.head[:3]):
            yield InputError(f"the file's name says model {match['model']}, and this line does not", self.file.path, 2)

    def _rows(self, lines: Lines) -> Iterator[InputError]:
        cells = Cells.split(lines, "\t" if self.kaggle else WHITESPACE)
        if self.kaggle:  # CAFA6 also takes a description in words
            cells = cells.where(~to_numpy(pc.equal(cells.raw(1), "Text")) | (cells.widths < 4))
        shaped = cells.widths == 3
        fields = "three fields with tabs between" if self.kaggle else "three fields"
        yield from _each(cells, shaped, f"a row needs {fields} (target, term, score), not {{}}", cells.lines.text)
        cells = cells.where(shaped)
        self.rows += len(cells)
        target, term, score = (cells.raw(column) for column in range(3))
        well_formed = _matches(term, r"^GO:\d{7}$")
        yield from _each(cells, well_formed, "{} is not a GO id", term)
        if self.ontology is not None:
            yield from _each(cells, ~well_formed | (self.ontology.find(term) >= 0), "{} is not in the ontology", term)
        yield from _each(cells, *self._score_rule(score), score)
        yield from self._targets(cells, target)
        codes = [self._numbers.setdefault(name, len(self._numbers)) for name in pc.unique(target).to_pylist()]
        numbers = np.array(codes, np.int64)[to_numpy(target.dictionary_encode().indices)][well_formed]
        digits = to_numpy(pc.utf8_slice_codeunits(term.filter(well_formed), 3).cast(pa.int64()))
        self._pairs.append((numbers * 10**7 + digits, cells.lines.numbers[well_formed]))

    def _score_rule(self, score: pa.Array) -> tuple[Array, str]:
        if not self.kaggle:
            good = _matches(score, r"^(0\.(0[1-9]|[1-9]\d)|1\.00)$")
            return good, "the score {} must have two decimals, from 0.01 to 1.00"
        values = to_numpy(pc.if_else(_matches(score, NUMBER), score, "0").cast(pa.float64()))
        inside = (values > 1e-300) & (values <= 1)
        values = np.where(inside, values, 1)
        short = np.isclose(values, rounded(values, kaggle=True), rtol=1e-9, atol=0)
        return inside & short, "the score {} must be above 0 and at most 1, with up to three significant figures"

    def _targets(self, cells: Cells, target: pa.Array) -> Iterator[InputError]:
        """Each target is judged once, however many rows it has."""
        coded = target.dictionary_encode()
        codes = to_numpy(coded.indices)
        _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        for code, (name, first, rows) in enumerate(zip(coded.dictionary.to_pylist(), firsts, counts, strict=True)):
            before = self.terms_of[name]
            self.terms_of[name] += rows
            if not before and not re.search(r"^\S+$" if self.kaggle else TARGET_ID, name):
                form = "one word" if self.kaggle else "T, M or EFI and 5 to 20 digits"
                yield cells.lines.error(first, f"the target {examples([name])} must be {form}")
            if before <= MAX_SUBMITTED_TERMS < before + rows:
                over = np.flatnonzero(codes == code)[MAX_SUBMITTED_TERMS - before]
                yield cells.lines.error(over, f"{examples([name])} has more than {MAX_SUBMITTED_TERMS:,} terms")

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
