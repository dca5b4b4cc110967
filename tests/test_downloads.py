"""Sources as URLs, from a server of our own on loopback."""

import gzip
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.formats import downloads
from helpers import go, named_flat_file, ontology_with_xrefs, write

UNION = "NCBITaxon_Union:0000020"
FLAT = gzip.compress(named_flat_file().encode())


def taxdump():
    held = io.BytesIO()
    with tarfile.open(fileobj=held, mode="w:gz") as archive:
        archive.add(write("nodes.dmp", "2\t|\t2\t|\tdomain\t|\n83333\t|\t2\t|\tspecies\t|\n"))
        archive.add(write("names.dmp", "2\t|\tBacteria\t|\t\t|\tscientific name\t|\n"))
    return held.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.strip("/").partition("?")[0]
        if name == "silent":
            self.server.done.wait()
        elif name not in self.server.files:
            self.send_error(404)
        else:
            content = self.server.files[name]
            self.send_response(200)
            self.send_header("ETag", str(hash(content)))
            self.send_header("Content-Length", str(len(content) + 100 * (name == "cut")))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.done = f"http://127.0.0.1:{server.server_port}", threading.Event()
        server.files = {
            "uniprot_sprot.dat.gz": FLAT,
            "go-basic.obo": ontology_with_xrefs().encode(),
            "taxdump.tar.gz": taxdump(),
            "go-computed-taxon-constraints.obo": f"[Term]\nid: {go(22)}\nrelationship: RO:0002162 {UNION}\n".encode(),
            "go-taxon-groupings.obo": f"[Term]\nid: {UNION}\nunion_of: NCBITaxon:4751\n".encode(),
            "cut": FLAT,
            "damaged": FLAT[:-20],
        }
        for name, value in {"ESGPFP_MIRROR": server.url, "ESGPFP_CACHE": tmp_path / "cache", "no_proxy": "*"}.items():
            monkeypatch.setenv(name, str(value))
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


def test_one_command_fetches_everything_and_keeps_it_until_it_changes(cli, server):
    build = "build", "--swissprot", "--engine", "hmmer", "-o"
    assert cli(*build, "first").err.count("Downloading") == 5
    assert "protein names: yes\nproteins with a lineage: 5\ntaxon constraints: 1\n" in api.info("first")
    server.files["go-basic.obo"] = server.files["go-basic.obo"].replace(b"2020-02-03", b"2021-01-01")
    messages = cli(*build, "second").err
    assert (messages.count("Downloading"), messages.count("has not changed")) == (1, 4)
    assert "GO release: 2021-01-01" in api.info("second")
    assert len(list(Path("cache").glob("*/*"))) == 5


@pytest.mark.parametrize(
    ("name", "cause"), [("missing", "answered 404"), ("cut", "cut short"), ("damaged", "damaged"), ("silent", "silent")]
)
def test_a_failed_download_leaves_nothing(cli, server, monkeypatch, name, cause):
    monkeypatch.setattr(downloads, "SECONDS_OF_SILENCE", 0.3)
    message = cli.fails("build", "--swissprot", "--sequences", f"{server.url}/{name}?token=secret", "-o", "ref")
    assert cause in message
    assert "secret" not in message
    assert not Path("ref").exists()
    assert [path.name[13:] for path in Path("cache").glob("*/*")] == ["taxdump.tar.gz"]


def test_a_file_url(cli):
    files = {"--sequences": "s p.gz", "--ontology": write("o", ontology_with_xrefs())}
    Path("s p.gz").write_bytes(FLAT)
    cli(
        "build",
        *(word for flag, path in files.items() for word in (flag, Path(path).absolute().as_uri())),
        "-o",
        "ref",
        "--engine",
        "hmmer",
    )
    assert len(api.Reference("ref")) == 5
