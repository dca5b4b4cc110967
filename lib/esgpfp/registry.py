"""The methods, engines and exports, by the names that users give. Each is imported when it is first used."""

from pkgutil import resolve_name
from typing import Any

# The first method is the default.
METHODS = {
    "consensus": "methods.consensus:Consensus",
    "blend": "methods.blend:Blend",
    "esg": "methods.esg:Esg",
    "pfp": "methods.pfp:Pfp",
    "top": "methods.top_hit:TopHit",
    "vote": "methods.baselines:Vote",
    "naive": "methods.baselines:Naive",
}
ENGINES = {"mmseqs": "search.mmseqs:Mmseqs", "psiblast": "search.psiblast:PsiBlast", "hmmer": "search.hmmer:Hmmer"}
EXPORTS = {
    "cafa": "formats.exports.submissions:write_cafa",
    "kaggle": "formats.exports.submissions:write_kaggle",
    "gff3": "formats.exports.gff3:write_gff3",
    "gaf": "formats.exports.gaf:write_gaf",
    "pairs": "formats.exports.gene_sets:write_pairs",
    "topgo": "formats.exports.gene_sets:write_topgo",
    "gmt": "formats.exports.gene_sets:write_gmt",
    "clusterprofiler": "formats.exports.gene_sets:write_term2gene",
    "slim": "formats.exports.tables:write_slim",
    "reactions": "formats.exports.tables:write_reactions",
}


def load(registry: dict[str, str], name: str) -> Any:
    return resolve_name(f"esgpfp.{registry[name]}")
