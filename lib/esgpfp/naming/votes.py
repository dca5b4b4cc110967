"""A query's product, gene symbol and EC numbers, each no more specific than its hits support."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, divide, to_numpy
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, first, relative_bits
from esgpfp.core.names import Names
from esgpfp.core.reference import Reference
from esgpfp.naming.products import HYPOTHETICAL, LOCUS_TAG, family_name, product_of
from esgpfp.organisms.clades import Clades

VOTERS = 12
SHARPNESS = 8
# Each rule is the least identity, coverage of both proteins, bit score against the best hit's, and share of the vote.
NAME = 0.45, 0.7, 0.7, 0.6
GENERAL_NAME = 0.33, 0.7, 0.7, 0.6
FAMILY = 0.0, 0.35, 0.4, 0.0
EC = 0.35, 0.7, 0.7, 0.6
MIN_FAMILY_BITS = 50
_NO_SYMBOL = re.compile(rf"(?:{LOCUS_TAG}|.*[ :./].*|LOC\d+|mug\d+)")
Rule = tuple[float, float, float, float]


class Voters:
    """A batch's significant hits, with what their entries are called."""

    def __init__(self, hits: Hits, reference: Reference):
        rows = hits.rows[hits.rows["evalue"] <= SIGNIFICANT_EVALUE]
        longer = np.maximum(rows["query_length"], rows["subject_length"])
        self.rows = rows.assign(coverage=divide(rows["alignment_length"], longer), relative=relative_bits(rows))
        self.queries, self.names, self.reference = len(hits), reference.once(Names), reference

    def products(self, symbols: list[str]) -> list[str]:
        """A hit with the query's gene symbol is its ortholog, and so may give its name from further off."""
        found = [f"{own[0].upper()}{own[1:]} family protein" if own else HYPOTHETICAL for own in symbols]
        rows = self.rows[self.rows["bitscore"] >= MIN_FAMILY_BITS]
        for query, hits in self._by_query(rows, "name", FAMILY, product_of).items():
            agreeing, share = _winners(hits, lambda hit: hit.value.key)
            same, same_share = _winners(agreeing, lambda hit: hit.value.name.lower().removeprefix("putative "))
            best, symbol = agreeing[0].value, symbols[query].lower()
            genes = self.names.column("gene", np.array([hit.subject for hit in agreeing])).to_pylist() if symbol else ()
            if _supports(same, share * same_share, NAME):
                found[query] = same[0].value.name
            elif _supports(agreeing, share, GENERAL_NAME) or symbol in map(str.lower, genes):
                found[query] = "putative " * best.name.startswith("putative ") + best.general
            else:
                found[query] = family_name(best.general)
        return found if self.names.table is not None else [""] * self.queries

    def symbols(self, kind_of_query: Array) -> list[str]:
        """Each kingdom has its own symbols, so only hits of the query's domain or kingdom vote, if that is known."""
        rows = self.rows
        if (kind_of_query >= 0).any():
            clades, kind = self.reference.once(Clades), kind_of_query[rows["query"]]
            lineages = clades.lineages[clades.taxon_of[rows["subject"]]]
            rows = rows[(kind < 0) | (lineages[:, 0] < 0) | (lineages == kind[:, None]).any(axis=1)]
        codes, genes = pd.factorize(self._values(rows, "gene"))
        symbols = pd.Series(np.array(list(map(_symbol, genes)), object)[codes], rows.index, "str")
        rows = rows.assign(symbol=symbols, weight=rows["relative"] ** SHARPNESS)
        rows["share"] = rows["weight"] / rows.groupby("query")["weight"].transform("sum")
        votes = rows.groupby(["query", symbols.str.lower()]).agg(
            spelling=("symbol", "first"),
            share=("share", "sum"),
            hits=("share", "size"),
            identity=("identity", "max"),
            coverage=("coverage", "max"),
        )
        # A lone remote hit is as likely a paralog.
        orthologous = (votes["identity"] >= 0.5) | ((votes["identity"] >= 0.3) & (votes["hits"] >= 3))
        agreed = votes[orthologous & (votes["share"] >= 0.6) & (votes["coverage"] >= 0.7)]
        return agreed["spelling"].droplevel(1).reindex(range(self.queries), fill_value="").tolist()

    def ec_numbers(self) -> list[list[str]]:
        """Close hits with no number vote against, since Swiss-Prot gives every known enzyme its own."""
        found: list[list[str]] = [[] for _ in range(self.queries)]
        rows = self.rows[self.rows["query"].isin(self.rows["query"][self._values(self.rows, "ec") != ""])]
        for query, hits in self._by_query(rows, "ec", EC, lambda text: text.split(","), every=True).items():
            votes: dict[str, float] = defaultdict(float)
            for hit in hits:
                for number in {wider for own in filter(None, hit.value) for wider in ec_classes(own)}:
                    votes[number] += hit.relative**SHARPNESS
            total = sum(hit.relative**SHARPNESS for hit in hits)
            found[query] = [number for number, vote in votes.items() if vote >= EC[-1] * total]
        return found

    def _values(self, rows: pd.DataFrame, field: str) -> Array:
        return to_numpy(self.names.column(field, rows["subject"].to_numpy()))

    def _by_query(
        self, rows: pd.DataFrame, field: str, rule: Rule, parse: Callable[[str], Any], *, every: bool = False
    ) -> dict[int, list[Any]]:
        """Each query's best hits that meet the rule, with the `value` that `parse` makes of their field."""
        rows = rows[(rows["identity"] >= rule[0]) & (rows["coverage"] >= rule[1]) & (rows["relative"] >= rule[2])]
        rows = rows[["query", "subject", "identity", "coverage", "relative"]].assign(value=self._values(rows, field))
        if not every:
            rows = first(rows[~rows["value"].isin(["", "Uncharacterized protein"])], 2 * VOTERS)
        codes, distinct = pd.factorize(rows["value"])
        rows = rows.assign(value=pd.Series(map(parse, distinct), dtype=object).to_numpy()[codes])
        by_query = defaultdict(list)
        for hit in first(rows[rows["value"].notna()], VOTERS).itertuples(index=False):
            by_query[hit.query].append(hit)
        return by_query


def _symbol(gene: str) -> str | None:
    """Without the number that tells a bacterial gene's copies apart, as in rpsD1."""
    return None if not gene or _NO_SYMBOL.fullmatch(gene) else re.sub(r"(?<=^[a-z]{3}[A-Z])[-_]?\d$", "", gene)


def _winners(hits: list[Any], key: Callable[[Any], Hashable]) -> tuple[list[Any], float]:
    """The hits that agree on the leading key, and their share of the vote."""
    votes: dict[Hashable, float] = defaultdict(float)
    for hit in hits:
        votes[key(hit)] += hit.relative**SHARPNESS
    leader = max(votes, key=votes.__getitem__)
    return [hit for hit in hits if key(hit) == leader], votes[leader] / sum(votes.values())


def _supports(hits: list[Any], share: float, rule: Rule) -> bool:
    identity, coverage, relative, least_share = rule
    close = (hit.identity >= identity and hit.coverage >= coverage and hit.relative >= relative for hit in hits)
    return share >= least_share and any(close)


def ec_classes(number: str) -> list[str]:
    """The number and the classes above it: 2.7.11.1, 2.7.11.-, 2.7.-.- and 2.-.-.-."""
    digits = [part for part in number.split(".") if part != "-"]
    return [".".join([*digits[:length], *"-" * (4 - length)]) for length in range(len(digits), 0, -1)]


def most_specific_ec(numbers: Iterable[str]) -> list[str]:
    """Without classes that hold another of the numbers, or that are too wide to say much."""
    numbers = set(numbers)
    implied = {wider for number in numbers for wider in ec_classes(number)[1:]}
    return sorted(number for number in numbers - implied if number.count("-") <= 1)
