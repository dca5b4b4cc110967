"""Our ancestors against goatools' own. ESGPFP_ONTOLOGY names a whole release of GO to check, in place of the sample."""

import os
from pathlib import Path

from goatools.godag.go_tasks import get_go2ancestors
from goatools.obo_parser import GODag
from xopen import xopen

from esgpfp.core.arrays import row_columns
from esgpfp.formats.obo import read_ontology
from helpers import SAMPLE

ONTOLOGY = Path(os.environ.get("ESGPFP_ONTOLOGY", SAMPLE["ontology"])).absolute()


def test_ancestors_are_those_of_goatools():
    with xopen(ONTOLOGY, "rb") as file:
        Path("go.obo").write_bytes(file.read())
    graph, ours = GODag("go.obo", {"relationship"}, prt=None), read_ontology(ONTOLOGY)
    theirs = get_go2ancestors(set(graph.values()), {"part_of"})
    ids = ours.ids.to_pylist()
    assert set(ids) == {term.id for term in graph.values()}
    assert ours.ancestors.nnz > 5 * len(ids)
    for number, term in enumerate(ids):
        expected = {own for own in theirs.get(term, ()) if graph[own].namespace == graph[term].namespace}
        assert {ids[own] for own in row_columns(ours.ancestors, number)} == {term, *expected}
