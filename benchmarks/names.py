"""Gene symbols and product names, for species whose whole genus is out of the reference.

Make the test set and its reference first, as docs/benchmarks.md shows.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp import api
from esgpfp.core.arrays import positions
from esgpfp.core.names import Names
from esgpfp.formats.fasta import header_naming, read_fasta
from esgpfp.formats.text import TextFile
from esgpfp.naming.products import HYPOTHETICAL, product_of

REAL_SYMBOL = r"[a-xz][a-z]{2}[A-Z]{0,2}\d?"  # of a bacterium; a y name only gives the gene's place


def simple_vote(hits: pd.DataFrame) -> pd.Series:
    """By (bits / best bits)^4: half the best 40 hits' weight, from those with 35% identity and 70% coverage."""
    hits = hits.groupby("query").head(40)
    weight = (hits["bitscore"] / hits.groupby("query")["bitscore"].transform("max")) ** 4
    hits = hits.assign(share=weight / weight.groupby(hits["query"]).transform("sum"))
    coverage = hits["alignment_length"] / hits[["query_length", "subject_length"]].max(axis=1)
    voters = hits[(hits["identity"] >= 0.35) & (coverage >= 0.7) & (hits["gene"] != "")]
    votes = voters.groupby(["query", "gene"])["share"].sum()
    return votes[votes >= 0.5].reset_index("gene")["gene"].groupby("query").first()


def words(name: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", name.lower())) - {"protein", "family", "putative", "probable", "homolog"}


def judged_products(given: pd.Series, true: pd.Series) -> dict[str, float]:
    """A name is supported if it says nothing that the true one does not: each of its words is among that one's."""
    given = given.reindex(true.index).fillna(HYPOTHETICAL)
    named = given != HYPOTHETICAL
    pairs = list(zip(given[named], true[named], strict=True))
    same = [
        (own := product_of(ours)) is not None and words(own.name) == words(product_of(theirs).name)
        for ours, theirs in pairs
    ]
    supported = [words(ours) <= words(theirs) for ours, theirs in pairs]
    return {"proteins": len(true), "given": named.mean(), "right": np.mean(supported), "same": np.mean(same)}


def judged_symbols(given: pd.Series, true: pd.Series) -> dict[str, float]:
    given = given.reindex(true.index).fillna("")
    right = (given.str.lower() == true.str.lower())[given != ""]
    return {"proteins": len(true), "given": (given != "").mean(), "right": right.mean()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--test", "--reference", "--sequences"):
        parser.add_argument(name, type=Path, required=True)
    given = parser.parse_args()
    reference, species = api.Reference(given.reference), pd.read_csv(given.test / "species.tsv", sep="\t", comment="#")
    targets = set(species["protein"])
    records = {own.id: own for own in read_fasta(TextFile(given.sequences)) if own.id in targets}
    truth = pd.DataFrame([header_naming(own)[0] for own in records.values()], list(records))
    table = {}
    for taxon, own in species.groupby("taxon")["protein"]:
        results = api.predict({name: records[name].sequence for name in own}, reference=reference)
        summary, hits = results.summary.set_index("protein"), results.hits.query("evalue <= 0.001")
        subjects = positions(hits["subject"], reference.proteins)
        hits = hits.assign(
            **{field: Names(reference).column(field, subjects).to_pylist() for field in ("name", "gene")}
        )
        genes, names = truth["gene"][own], truth["name"][own]
        if len(genes := genes[genes.str.fullmatch(REAL_SYMBOL)]) > len(own) / 4:
            top = hits.groupby("query")["gene"].first()
            for method, symbols in {"esgpfp": summary["gene"], "vote": simple_vote(hits), "top hit": top}.items():
                table["symbol", taxon, method] = judged_symbols(symbols, genes)
        names = names[names.map(product_of).notna()]
        top = hits[hits["name"].map(product_of).notna()].groupby("query")["name"].first()
        for method, products in {"esgpfp": summary["product"], "top named hit": top}.items():
            table["product", taxon, method] = judged_products(products, names)
    print(pd.DataFrame(table).T.sort_index().round(3).to_string())


if __name__ == "__main__":
    main()
