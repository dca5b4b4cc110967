"""What tool tests cannot show, checked against a served Galaxy. Run by `scripts/galaxy check`."""

import functools
import io
import tempfile
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

from bioblend import ConnectionError as Refused
from galaxy_client import PROJECT, WORKFLOWS
from served import DATA, ServedTest, main

PARALLEL = "Annotate a proteome in parallel"


class ServedGalaxy(ServedTest):
    def test_tool_conf_loads_every_tool(self):
        listed = {Path(tool.get("file")).stem for tool in ElementTree.parse(PROJECT / "tool_conf.xml").iter("tool")}
        loaded = {tool["id"] for tool in self.galaxy.tools.get_tools() if tool["panel_section_id"] == "esgpfp"}
        self.assertEqual(loaded, listed)
        self.assertEqual(listed, {path.stem for path in PROJECT.glob("tools/esgpfp/esgpfp_*.xml")})

    def test_workflows_open_in_the_editor_with_no_message(self):
        workflows = self.galaxy.workflows.get_workflows()
        self.assertEqual(len(workflows), len(WORKFLOWS))
        for workflow in workflows:
            url = f"{self.galaxy.url}/workflows/{workflow['id']}/download"
            opened = self.galaxy.make_get_request(url, params={"style": "editor"}).json()
            self.assertEqual(opened["upgrade_messages"], {}, workflow["name"])
            self.assertEqual([step["errors"] for step in opened["steps"].values() if step["errors"]], [])

    def test_each_field_offers_only_its_own_kind(self):
        self.upload(DATA / "truth.tsv")
        results = self.start_tool("predict", {"queries": self.upload(DATA / "queries.fasta")})
        names = {kind: self.details(found)["name"] for kind, found in results.items()} | {"own": "truth.tsv"}
        for tool, kinds in {
            "report": {"predictions": ["predictions"], "hits": ["hits"]},
            "enrich": {"predictions": ["predictions"], "summary": ["summary"], "study": ["own"]},
            "evaluate": {"predictions": ["predictions"], "others": ["own"], "truth": ["own"]},
            "score": {"hits": ["hits", "own"]},
        }.items():
            form = self.galaxy.tools.build(f"esgpfp_{tool}", history_id=self.history)
            self.assertEqual(form["errors"], {})
            for field in (field for field in form["inputs"] if field["name"] in kinds):
                offered = [option["name"] for option in field["options"]["hda"]]
                self.assertEqual(offered, [names[kind] for kind in kinds[field["name"]]], (tool, field["name"]))

    def test_a_downloaded_reference_works_again_and_the_split_workflow_equals_one_job(self):
        built = self.finished(self.start_tool("rebuild", {"train": False})["output"])
        self.assertEqual(self.details(built)["name"], "Sample of Swiss-Prot (1,856 proteins), rebuilt")
        queries = self.upload(DATA / "queries.fasta")
        whole = self.start_tool("predict", {"queries": queries, "reference|folder": built})
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "reference.zip")
            archive.write_bytes(self.download(built, to_ext="directory").content)
            inputs = {"Installed reference": "none", "Your own reference": self.upload(archive)}
        merged = self.outputs(self.start_workflow(PARALLEL, inputs | {"Proteins": queries, "Parts": 3}))
        self.assertIn("\thigh\thomolog", self.content(whole["predictions"]))
        for name in ("predictions", "summary"):
            self.assertEqual(self.content(merged[name.capitalize()]), self.content(whole[name]))
        export = self.galaxy.tools.build("esgpfp_export", history_id=self.history)
        self.assertEqual(export["state_inputs"]["predictions"]["values"][0]["id"], merged["Predictions"]["id"])

    def test_bad_input_to_the_parallel_workflow_shows_its_cause(self):
        inputs = {"Proteins": self.upload(DATA / "nucleotide.fasta"), "Installed reference": "sample"}
        merged = self.outputs(self.start_workflow(PARALLEL, inputs))
        cause = self.error(self.named("Sizes of the parts"))
        self.assertRegex(cause, r'^Error: "Sequences" \(nucleotide.fasta\), line 1: .* check "Genetic code"$')
        self.assertIn("the first red dataset", self.error(merged["Summary"]))

    def test_a_bad_team_is_refused_before_any_job(self):
        inputs = {"Targets": self.upload(DATA / "cafa_targets.fasta"), "Installed reference": "sample"}
        with self.assertRaisesRegex(Refused, "letters and digits only"):
            self.start_workflow("Make a CAFA submission", inputs | {"Team": "My_lab"})

    def test_a_zip_of_one_file_is_judged_by_that_files_name(self):
        with tempfile.TemporaryDirectory() as folder:
            with zipfile.ZipFile(Path(folder, "Lab.zip"), "w") as archive:
                archive.write(DATA / "Lab_1_9606_go.txt", "submission.txt")
            kept = self.upload(archive.filename, file_type="zip")
        unpacked = self.upload(DATA / "Lab_1_9606_go.txt", file_name="Lab.zip")
        kept, unpacked = (self.start_tool("validate", {"submission": own})["verdict"] for own in (kept, unpacked))
        self.assertIn("not valid", self.error(kept))
        self.assertIn("Lab.zip (submission.txt): the name must be like", self.download(kept).text)
        self.assertIn("upload it again with its Type set to zip", self.error(unpacked))

    def test_a_submission_downloads_under_the_teams_name(self):
        predictions = self.upload(DATA / "Lab_1_9606_go.txt", file_type="tabular")
        inputs = {"predictions": predictions, "target|format": "cafa", "target|author": "Team7"}
        response = self.download(self.finished(self.start_tool("export", inputs)["exported"]), to_ext="directory")
        self.assertIn('filename="Team7.zip"', response.headers["Content-Disposition"])
        self.assertEqual(zipfile.ZipFile(io.BytesIO(response.content)).namelist(), ["Team7_1_9606_go.txt"])

    def test_methods_go_by_their_names_and_a_datasets_name_stays_text(self):
        hits = self.start_tool("search", {"queries": self.upload(DATA / "queries.fasta")})["hits"]
        scored = [self.start_tool("score", {"hits": hits, "scoring|method": name}) for name in ("best", "top")]
        truth = self.upload(DATA / "truth.tsv", file_name="a'; echo $(id) `id` #if $x --name")
        inputs = {"predictions": {"values": [own["predictions"] for own in scored]}, "others": [truth], "truth": truth}
        summary = self.content(self.start_tool("evaluate", inputs)["summary"])
        for name in ("consensus", "top", r"a\w+ echo \w+\(id\) \w+id\w+ \w+if \w+x --name"):
            self.assertRegex(summary, rf"\n{name}\tall\tfmax\t")
        alone = self.start_tool("evaluate", {"others": [truth], "truth": truth, "extras|bootstrap": 10})
        self.assertNotIn("comparisons", alone)

    def test_an_unclear_table_is_read_once_its_columns_are_named(self):
        pasted = self.galaxy.tools.paste_content("Q63RL5\tGO:0005886\t0.5\t0.9\n", self.history, file_type="tabular")
        table = self.finished(pasted["outputs"][0])
        named = {"columns_0|table": table, "columns_0|roles": "protein=1,score=4"}
        inputs = {"others": [table], "truth": self.upload(DATA / "truth.tsv")}
        refused, read = (self.start_tool("evaluate", own)["summary"] for own in (inputs, inputs | named))
        joined = self.start_tool(
            "predict", named | {"queries": self.upload(DATA / "queries.fasta"), "add_terms": table}
        )
        self.assertIn('give score=N under "Table with unclear columns"', self.error(refused))
        self.assertIn("\tall\tfmax\t", self.content(read))
        self.assertRegex(self.content(joined["predictions"]), r"Q63RL5\tGO:0005886\t.*other_tool")

    def test_the_data_manager_installs_from_urls_once(self):
        handler = functools.partial(SimpleHTTPRequestHandler, directory=DATA)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            names = {"sequences": "sequences.fasta.gz", "annotations": "annotations.tsv.gz", "ontology": "go.obo.gz"}
            urls = {f"files|{key}": f"http://127.0.0.1:{server.server_port}/{name}" for key, name in names.items()}

            def install(title):
                return self.start_tool("install_reference", urls | {"title": title, "train": False})["entry"]

            self.finished(install("By URL"))
            again = self.details(self.finished(install("Again")))
            server.shutdown()
        self.assertIn("already installed as 'By URL'", again["misc_info"])
        self.assertEqual([name for _, name in self.installed()[1:]], ["By URL"])
        with self.assertRaisesRegex(Refused, "give another name"):
            install("By URL")


class AfterARestart(ServedTest):
    def test_the_data_managers_reference_is_still_there(self):
        _, (entry, name) = self.installed()
        fam = self.start_tool("fam", {"reference|entry": entry})["fam"]
        self.assertIn("structural constituent of ribosome\ttranslation", self.content(fam))
        self.assertEqual((name, self.details(fam)["name"]), ("By URL", "esgpfp FAM on By URL: fam"))


if __name__ == "__main__":
    main()
