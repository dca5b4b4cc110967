"""NCBI's taxonomy: nodes.dmp, names.dmp and merged.dmp, in a folder or in taxdump.tar.gz."""

import io
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.core.arrays import strings
from esgpfp.formats.cells import Cells, content
from esgpfp.formats.text import TextFile
from esgpfp.organisms.taxonomy import Taxonomy
from esgpfp.runtime.errors import InputError
from esgpfp.settings import FilePath

_KIND_RANKS = ("superkingdom", "domain", "acellular root", "kingdom")
_NAME_CLASSES = (
    *("scientific name", "genbank common name", "common name", "blast name"),
    *("synonym", "genbank synonym", "equivalent name"),
)
# Fields are separated by a tab, a bar and a tab, so they are the even cells.
_NUMBERS = {"nodes.dmp": {"taxon": 0, "parent": 2}, "names.dmp": {"taxon": 0}, "merged.dmp": {"old": 0, "taxon": 2}}
_TEXTS = {"nodes.dmp": {"rank": 4}, "names.dmp": {"name": 2, "class": 6}, "merged.dmp": {}}


def read_taxonomy(path: FilePath) -> Taxonomy:
    tables = {name: _read(name, file) for name, file in _files(Path(path))}
    if not {"nodes.dmp", "names.dmp"} <= set(tables):
        raise InputError("lacks nodes.dmp or names.dmp; give NCBI's taxdump.tar.gz or its folder", path)
    nodes, names = tables["nodes.dmp"].drop_duplicates("taxon"), tables["names.dmp"]
    index = pd.Index(nodes["taxon"])
    scientific = names[names["class"] == _NAME_CLASSES[0]].drop_duplicates("taxon").set_index("taxon")["name"]
    scientific = (
        scientific.reindex(index).fillna(index.to_series().map("taxon {:.0f}".format))
        if len(scientific) < len(index)
        else scientific
    )
    parent = np.where(nodes["parent"] == nodes["taxon"], -1, index.get_indexer(nodes["parent"]))

    # Common and former names, and retired ids become children of the node that they stand for.
    common = names[names["class"].isin(_NAME_CLASSES[1:])]
    merged = tables.get("merged.dmp", pd.DataFrame({"old": [], "taxon": []}))
    aliases = len(common) + len(merged)
    return Taxonomy(
        np.concatenate([nodes["taxon"], np.zeros(len(common)), merged["old"]]).astype(np.int32),
        strings([*scientific.reindex(index).fillna(""), *common["name"], *[""] * len(merged)]),
        np.concatenate([parent, index.get_indexer([*common["taxon"], *merged["taxon"]])]).astype(np.int32),
        np.concatenate([nodes["rank"].isin(_KIND_RANKS), np.zeros(aliases, bool)]),
    )


def _files(path: Path) -> Iterator[tuple[str, TextFile]]:
    if path.is_dir():
        present = [path / name for name in _NUMBERS if (path / name).is_file()]
        yield from ((file.name, TextFile(file)) for file in present if file.stat().st_size)
        return
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = Path(member.name).name
                if name in _NUMBERS and member.size and (packed := archive.extractfile(member)):
                    # Without the archive's name, whose .gz would be taken for the member's own.
                    yield name, TextFile(f"{path} ({name})", io.BytesIO(packed.read()))
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError("is not a whole tar archive; give NCBI's taxdump.tar.gz or its folder", path) from error


def _read(name: str, file: TextFile) -> pd.DataFrame:
    blocks = []
    for lines in file:
        cells = Cells.split(content(lines))
        numbers = {column: cells.numbers(place, "taxon id") for column, place in _NUMBERS[name].items()}
        texts = {column: cells.raw(place).to_pandas() for column, place in _TEXTS[name].items()}
        blocks.append(pd.DataFrame({**numbers, **texts}))
    return pd.concat(blocks, ignore_index=True)
