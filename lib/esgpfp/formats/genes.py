"""Each protein's gene: from a table, from gene models, or from Ensembl's or Trinity's FASTA headers."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Matrix, one_hot, strings, to_numpy
from esgpfp.formats.fasta import raw_records
from esgpfp.formats.gff import GeneModels, is_gene_models
from esgpfp.formats.text import TextFile, require_rereadable
from esgpfp.formats.two_columns import values_for
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.limits import MAX_CONTIG_LENGTH
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

_IN_HEADER = re.compile(r"^(.*?c\d+_g\d+)_i\d+|\sgene[:=](\S+)")


def gene_members(proteins: pa.Array, path: FilePath) -> tuple[pa.Array, Matrix]:
    """The genes, and gene x protein. A protein with no gene keeps its own id."""
    require_rereadable(path)
    ids, file = to_numpy(proteins), TextFile(path)
    if is_gene_models(file):
        gene = [models[0].gene if models else None for models in GeneModels(path).match(ids).values()]
    elif file.first_line.startswith(">"):
        gene = _from_headers(file, ids.tolist())
    else:
        gene = values_for(ids, path, "gene").tolist()
    codes, distinct = pd.factorize(np.where(pd.isna(np.array(gene, object)), ids, np.array(gene, object)))
    return strings(list(distinct)), Matrix(one_hot(codes, len(distinct)).T)


def _from_headers(file: TextFile, proteins: list[str]) -> list[str | None]:
    matches = (
        (own.id, _IN_HEADER.search(f"{own.id} {own.description}")) for own in raw_records(file, MAX_CONTIG_LENGTH)
    )
    genes = {name: match[1] or match[2] for name, match in matches if match}
    missing = [protein for protein in proteins if protein not in genes]
    if proteins and len(missing) == len(proteins):
        problem = "its headers give these proteins no gene, as Ensembl's (gene:ID) and Trinity's do"
        raise InputError(f"{problem}; give the GFF3, or a table of protein and gene", file.path)
    if missing:
        log.info(f"{file.path} gives no gene for {count(len(missing), 'protein')}, such as {examples(missing)}")
    return list(map(genes.get, proteins))
