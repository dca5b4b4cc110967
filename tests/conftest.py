import pytest
from hypothesis import settings

from esgpfp import api
from esgpfp.cli import main
from helpers import DATA, QUICK, build_world, hits_text, named_flat_file, ontology_with_xrefs, write

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GALAXY_MEMORY_MB", raising=False)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A reference of five proteins; its source files lie beside it."""
    return build_world(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="session")
def trained():
    """A slice of Swiss-Prot, with the HMMER engine, stored neighbors and a model."""
    return DATA / "reference"


@pytest.fixture(scope="session")
def named(tmp_path_factory):
    """The toy's sequences from a flat file, with names, genes and EC numbers."""
    folder = tmp_path_factory.mktemp("named")
    flat, ontology = write(folder / "sprot.dat", named_flat_file()), write(folder / "go.obo", ontology_with_xrefs())
    api.build(sequences=flat, ontology=ontology, output=folder / "ref", settings=QUICK)
    return folder / "ref"


@pytest.fixture
def score_toy(toy):
    def run(first, deeper=None, *, levels=None, excluded=None, **options):
        write("hits.tsv", hits_text(first, deeper, levels, excluded))
        settings = api.ScoreSettings(**{"min_score": 0, "ancestors": True, **options})
        api.score("hits.tsv", reference=toy, output="out.tsv", summary="summary.tsv", settings=settings)
        return "out.tsv"

    return run


class Cli:
    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *words):
        """Run a command that must succeed, and give what it printed."""
        status, printed = self._run(words)
        assert status == 0, printed.err
        return printed

    def fails(self, *words, status=1):
        """Run a command that must fail, and give its one line of error."""
        actual, printed = self._run(words)
        assert actual == status, printed.err
        assert printed.err.count("esgpfp: error: ") == 1
        assert printed.err.splitlines()[-1].startswith("esgpfp: error: ")
        return printed.err.splitlines()[-1]

    def _run(self, words):
        self.capsys.readouterr()
        return main([str(word) for word in words]), self.capsys.readouterr()


@pytest.fixture
def cli(capsys):
    return Cli(capsys)
