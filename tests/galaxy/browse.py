"""Uses a served Galaxy in headless Chromium as a new user would: from an empty history, on the forms' defaults.

Run by `scripts/galaxy browse DIR`, which keeps a screenshot of each form and output.
"""

import re
import shutil
import sys
import zipfile
from pathlib import Path

from galaxy_client import PROJECT
from playwright.sync_api import expect, sync_playwright
from served import DATA, PATIENCE, ServedTest, eventually, main

BROWSER_OPTIONS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SAMPLE = "Sample of Swiss-Prot"
SOURCE_FILES = "sequences.fasta.gz", "go.obo.gz", "annotations.tsv.gz"


class InABrowser(ServedTest):
    pictures = None

    @classmethod
    def setUpClass(cls):
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_OPTIONS)
        expect.set_options(timeout=60_000)

    def setUp(self):
        super().setUp()
        self.page = self.enterContext(self.browser.new_page(viewport={"width": 1500, "height": 900}))
        self.addCleanup(self.picture, f"end of {self._testMethodName}")
        self.page.set_default_timeout(60_000)
        self.open("")
        self.page.request.get(f"{self.galaxy.base_url}/history/set_as_current?id={self.history}")
        self.open("")

    def open(self, address):
        self.page.goto(f"{self.galaxy.base_url}/{address}")

    def picture(self, name):
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(1500)
        self.page.screenshot(path=self.pictures / f"{re.sub(r'[^a-z0-9]+', '_', name.lower())}.png")

    def item(self, name):
        """In the history panel, once it is green."""
        self.finished(self.named(name))
        return self.page.locator(".content-item[data-state='ok']", has_text=name).first

    def drop(self, *paths):
        for path in paths:
            self.page.locator("#activity-upload").click()
            self.page.locator("input[type=file]").first.set_input_files(DATA / path)
            self.page.get_by_role("button", name="Start").click()
            self.page.get_by_role("button", name="Close").last.click()
            self.finished(self.named(Path(path).name.removesuffix(".gz")))
            self.open("")

    def choose(self, field, option):
        self.page.locator(f"[id='form-element-{field}'] .multiselect").click()
        self.page.locator(".multiselect__option:visible", has_text=option).first.click()

    def fill(self, field, text):
        self.page.locator(f"[id='form-element-{field}'] input").first.fill(text)

    def open_tool(self, tool):
        self.open(f"?tool_id=esgpfp_{tool}")
        expect(self.page.locator("#execute").first).to_be_visible()

    def submit(self, name, button="#execute"):
        self.picture(f"{name} form")
        expect(self.page.locator(".ui-form-error:visible")).to_have_count(0)
        with self.page.expect_response(lambda own: own.request.method == "POST" and "/build" not in own.url):
            self.page.locator(button).first.click()

    def run_tool(self, tool):
        self.open_tool(tool)
        self.submit(tool)

    def run_workflow(self, name, *paths):
        self.drop(*paths)
        self.open(f"workflows/run?id={self.workflow(name)}")
        expect(self.page.locator("#run-workflow")).to_be_enabled()
        self.submit(name, "#run-workflow")
        (invocation,) = eventually(lambda: self.galaxy.invocations.get_invocations(history_id=self.history))
        return {label: self.finished(found) for label, found in self.outputs(invocation["id"]).items()}

    def view(self, name):
        """Open a dataset with the eye, and give its content."""
        self.item(name).locator(".display-btn").click(timeout=PATIENCE * 1000)
        self.page.wait_for_timeout(3000)
        self.picture(name)
        return self.content(self.named(name))

    def test_predict_with_an_organism_and_then_use_the_results(self):
        self.drop("study.txt", "queries.fasta")
        self.open_tool("predict")
        expect(self.page.locator("[id='form-element-reference|entry']")).to_contain_text(SAMPLE)
        self.fill("taxon", "Bacteria")
        self.submit("predict")
        self.assertRegex(self.view("summary (consensus)"), r"A4J9Q0\tannotated\thigh\t50S ribosomal protein L9\t")
        self.assertIn("Bacteria", self.view("predictions (consensus)"))
        self.assertIn("\n1\tA7UXE4\tQ2HAN0\t", self.view(": hits"))

        for tool in ("report", "explain", "export", "enrich"):
            self.run_tool(tool)
        self.assertTrue(self.view("esgpfp report").startswith("%PDF"))
        self.assertIn("A7UXE4: GO:0003723 RNA binding", self.view("esgpfp explain"))
        self.assertIn("A7UXE4\tGO:0003723\n", self.view("esgpfp export"))
        self.assertIn("GO:0006412\ttranslation", self.view(": enriched"))

        self.open_tool("explain")
        self.fill("protein", "Q63RL5")
        self.fill("term", "5'-3' urease")
        self.submit("explain a name")
        self.assertIn("""has no term "5'-3' urease";""", self.error(self.named("esgpfp explain")))
        self.page.locator(".content-item[data-state='error'] .content-title").first.click()

    def test_uploaded_results_can_be_dragged_into_a_form(self):
        self.drop("version2/results/predictions.tsv")
        self.open_tool("export")
        field = self.page.locator("#form-element-predictions")
        self.item("predictions.tsv").drag_to(field.locator(".form-data, .d-flex").last)
        expect(field.locator(".multiselect")).to_contain_text("predictions.tsv")
        expect(self.page.locator("#execute").first).to_be_enabled()

    def test_annotate_a_proteome(self):
        outputs = self.run_workflow("Annotate a proteome", "queries.fasta")
        self.assertIn("50S ribosomal protein L9", self.content(outputs["Summary"]))
        self.assertRegex(self.view("GFF3"), "ID=A7UXE4;.*Ontology_term=.*GO:0003723")

    def test_annotate_a_proteome_in_parallel(self):
        self.run_workflow("Annotate a proteome in parallel", "queries.fasta")
        self.assertRegex(self.view("Sizes of the parts"), "part_0004: [12] sequence")
        self.assertEqual(self.view("Summary").count("\tannotated\t"), 6)

    def test_compare_methods(self):
        self.run_workflow("Compare ESG, PFP and Top PSI-BLAST", "queries.fasta", "truth.tsv")
        self.assertRegex(self.view("Methods side by side"), r"Top PSI-BLAST +all +(1|0\.[4-9])")
        self.assertIn("ESG\tPFP\tall\tfmax", self.view("Paired tests"))

    def test_benchmark_methods(self):
        outputs = self.run_workflow("From annotations to a comparison of methods", *SOURCE_FILES)
        self.assertRegex(self.content(outputs["Methods side by side"]), r"ESG +all +(1|0\.[4-9])")

    def test_store_neighbors(self):
        self.run_workflow("Store neighbors in parallel")
        self.assertIn("stored neighbors: yes", self.view("Reference with neighbors"))

    def test_make_a_cafa_submission_and_download_it(self):
        submission = self.run_workflow("Make a CAFA submission", "cafa_targets.fasta")["Submission"]
        self.assertIn("The submission is valid by CAFA4's rules.", self.view("Verdict"))
        item = self.page.locator(f".content-item[data-hid='{self.details(submission)['hid']}']")
        item.locator(".content-title").click()
        with self.page.expect_download() as saved:
            item.locator(".download-btn").click()
        self.assertEqual(saved.value.suggested_filename, "esgpfp.zip")
        self.assertEqual(zipfile.ZipFile(saved.value.path()).namelist(), ["esgpfp_1_9606_go.txt"])

    def test_the_same_reference_installed_twice(self):
        self.drop(*SOURCE_FILES, "queries.fasta")
        for title in ("Test one", "Test two"):  # after the sample, which the workflows then still open on
            self.open_tool("install_reference")
            self.fill("title", title)
            self.choose("files|source", "The history")
            self.choose("files|sequences", "sequences.fasta")
            self.choose("files|annotations", "annotations.tsv")
            self.page.locator("[id='form-element-train'] label").last.click()
            self.submit("data manager")
            installed = self.details(self.finished(self.named("esgpfp reference")))
        self.assertIn("already installed as 'Test one'", installed["misc_info"])

        self.open_tool("install_reference")
        self.fill("title", "Test one")
        self.page.locator("#execute").first.click()
        expect(self.page.locator("#form-element-title")).to_contain_text("of this name is already installed")

        self.open_tool("predict")
        self.choose("reference|entry", "Test one")
        self.submit("predict on the new reference")
        self.assertIn("A7UXE4\tannotated", self.content(self.named("summary (consensus)")))

    def test_every_form_opens(self):
        for path in sorted(PROJECT.glob("tools/esgpfp/esgpfp_*.xml")):
            self.open_tool(path.stem.removeprefix("esgpfp_"))
            expect(self.page.get_by_text("What it does", exact=True)).to_be_attached()
            self.picture(f"empty {path.stem}")

    def test_the_editor_finds_no_fault(self):
        self.page.on("dialog", lambda dialog: dialog.accept())
        for workflow in self.galaxy.workflows.get_workflows():
            self.open(f"workflows/edit?id={workflow['id']}")
            expect(self.page.locator(".workflow-node")).to_have_count(workflow["number_of_steps"])
            self.picture(f"{workflow['name']} editor")
            expect(self.page.locator(".modal.show, dialog[open], .node-error")).to_have_count(0)
            if not self.page.get_by_text("Best Practices Review").count():  # it stays open from the last one
                self.page.get_by_text("Best Practices").first.click()
            for kind in ("critical", "attributes"):
                expect(self.page.locator("body")).to_contain_text(f"All {kind} best practices issues resolved")


if __name__ == "__main__":
    InABrowser.pictures = Path(sys.argv.pop(2))
    InABrowser.pictures.mkdir(parents=True, exist_ok=True)
    main()
