"""What tool tests cannot show, checked against a served Galaxy. Run by `scripts/galaxy check`."""

import functools
import sys
import tempfile
import threading
import time
import unittest
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

from galaxy_client import PROJECT, connect

DATA = PROJECT / "test-data"
INSTALLED = {"reference|source": "installed", "reference|entry": "test"}


def dataset(found):
    return {"src": "hda", "id": found["id"]}


class ServedGalaxy(unittest.TestCase):
    galaxy = None

    def setUp(self):
        self.history = self.galaxy.histories.create_history(self.id())["id"]

    def upload(self, path, **options):
        return dataset(self.galaxy.tools.upload_file(str(path), self.history, **options)["outputs"][0])

    def run_tool(self, tool, inputs):
        started = self.galaxy.tools.run_tool(self.history, tool, inputs)
        self.galaxy.jobs.wait_for_job(started["jobs"][0]["id"], maxwait=300, interval=1)
        return {output["output_name"]: dataset(output) for output in started["outputs"]}

    def content(self, found):
        self.galaxy.datasets.wait_for_dataset(found["id"], maxwait=300, interval=1)
        return self.galaxy.datasets.download_dataset(found["id"])

    def test_tool_conf_loads_every_tool(self):
        listed = {Path(tool.get("file")).stem for tool in ElementTree.parse(PROJECT / "tool_conf.xml").iter("tool")}
        loaded = {tool["id"] for tool in self.galaxy.tools.get_tools() if tool["panel_section_id"] == "esgpfp"}
        self.assertEqual(loaded, listed)
        self.assertEqual(listed, {path.stem for path in PROJECT.glob("tools/esgpfp/esgpfp_*.xml")})

    def test_workflows_open_in_the_editor_with_no_message(self):
        workflows = self.galaxy.workflows.get_workflows()
        self.assertEqual(len(workflows), len(list(PROJECT.glob("tools/workflows/*.gxwf.yml"))))
        for workflow in workflows:
            url = f"{self.galaxy.url}/workflows/{workflow['id']}/download"
            opened = self.galaxy.make_get_request(url, params={"style": "editor"}).json()
            self.assertEqual(opened["upgrade_messages"], {}, workflow["name"])
            self.assertEqual([step["errors"] for step in opened["steps"].values() if step["errors"]], [])

    def test_a_downloaded_reference_works_again_and_the_split_workflow_equals_one_job(self):
        built = self.run_tool("esgpfp_rebuild", INSTALLED | {"advanced|engine": "mmseqs", "train": False})["output"]
        queries = self.upload(DATA / "queries.fasta")
        whole = self.run_tool("esgpfp_predict", {"queries": queries, "reference|folder": built})
        self.assertIn(b"\thigh\thomolog", self.content(whole["predictions"]))

        self.setUp()
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "reference.zip")
            url = f"{self.galaxy.url}/datasets/{built['id']}/display"
            archive.write_bytes(self.galaxy.make_get_request(url, params={"to_ext": "directory"}).content)
            uploaded, queries = self.upload(archive), self.upload(DATA / "queries.fasta")
        for found in (uploaded, queries):
            self.galaxy.datasets.wait_for_dataset(found["id"], maxwait=300, interval=1)
        (workflow,) = self.galaxy.workflows.get_workflows(name="Annotate a proteome in parallel")
        inputs = {"Proteins": queries, "Reference": uploaded, "Parts": 3}
        run = self.galaxy.workflows.invoke_workflow(workflow["id"], inputs, history_id=self.history, inputs_by="name")
        deadline = time.monotonic() + 300
        while len(outputs := self.galaxy.invocations.show_invocation(run["id"])["outputs"]) < 3:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(1)
        for name in ("predictions", "summary"):
            self.assertEqual(self.content(outputs[name.capitalize()]), self.content(whole[name]))

    def test_a_datasets_name_stays_text(self):
        name = "a'; echo $(id) `id` #if $x --name"
        truth = self.upload(DATA / "truth.tsv", file_name=name)
        self.content(truth)
        summary = self.run_tool("esgpfp_evaluate", INSTALLED | {"predictions": [truth], "truth": truth})["summary"]
        self.assertRegex(self.content(summary), rb"\na\w+ echo \w+id\w+ \w+id\w+ \w+if \w+x --name\tall\tfmax\t1\t")

    def test_the_data_manager_installs_from_urls(self):
        handler = functools.partial(SimpleHTTPRequestHandler, directory=DATA)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            names = {"sequences": "sequences.fasta.gz", "annotations": "annotations.tsv.gz", "ontology": "go.obo.gz"}
            urls = {f"files|{key}": f"http://127.0.0.1:{server.server_port}/{name}" for key, name in names.items()}
            self.run_tool("esgpfp_install_reference", urls | {"files|taxonomy": "", "title": "By URL", "train": False})
            server.shutdown()
        (entry,) = [
            row for row in self.galaxy.tool_data.show_data_table("esgpfp_references")["fields"] if row[1] == "By URL"
        ]
        fam = self.run_tool("esgpfp_fam", INSTALLED | {"reference|entry": entry[0]})["fam"]
        self.assertIn(b"structural constituent of ribosome\ttranslation", self.content(fam))


if __name__ == "__main__":
    ServedGalaxy.galaxy = connect(sys.argv.pop(1))
    unittest.main(verbosity=2, warnings="ignore")
