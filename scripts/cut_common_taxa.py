"""Cut the lineages of well-studied organisms from NCBI's taxonomy, for references that have none of their own.

apt-get install emboss-data
python scripts/cut_common_taxa.py
"""

from pathlib import Path

import pandas as pd

from esgpfp.formats.taxdump import read_taxonomy
from esgpfp.organisms.taxonomy import COMMON_TAXA

TAXDUMP = Path("/usr/share/EMBOSS/data/TAXONOMY")
ORGANISMS = {
    "animals": [9606, 10090, 10116, 9913, 9823, 9615, 9986, 9601, 9031, 8355, 8364, 7955, 7227, 7165, 6239],
    "fungi": [559292, 284812, 237561, 367110, 227321, 330879, 284811, 237631, 214684],
    "plants and protists": [3702, 39947, 4577, 4081, 3218, 3055, 44689, 36329, 185431, 5741],
    "bacteria": [83333, 83334, 99287, 208964, 287, 71421, 243277, 85962, 190650, 224308, 226900, 93061, 1313],
    "other bacteria": [272562, 243273, 83332, 1773, 100226, 1111708, 103690, 243274, 300852, 226186, 224326, 272561],
    "archaea and viruses": [243232, 224325, 273057, 272844, 64091, 187420, 10665, 10710, 10254, 11676, 10299],
}


def main() -> None:
    taxonomy = read_taxonomy(TAXDUMP)
    named = [node for taxa in ORGANISMS.values() for taxon in taxa for node in taxonomy.find(taxon)]
    nodes = sorted({above for node in named for above in taxonomy.lineage(node)})
    rows = pd.DataFrame(taxonomy.columns() | {"name": taxonomy.name.to_pandas()}).loc[nodes]
    rows["parent"] = pd.Index(nodes).get_indexer(rows["parent"])
    rows.astype({"is_kind": int}).to_csv(COMMON_TAXA, sep="\t", index=False)


if __name__ == "__main__":
    main()
