"""Uses a served Galaxy in headless Chromium, as a new user would. Run by `scripts/galaxy browse DIR`."""

import shutil
import sys
from pathlib import Path

from galaxy_client import PROJECT, connect
from playwright.sync_api import Page, expect, sync_playwright

BROWSER_OPTIONS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 180_000


def finished(page: Page, name: str):
    item = page.locator(".content-item[data-state='ok']", has_text=name).first
    expect(item).to_be_visible(timeout=PATIENCE)
    return item


def upload(page: Page) -> None:
    page.locator("#activity-upload").click()
    page.locator("input[type=file]").first.set_input_files(PROJECT / "test-data/queries.fasta")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Close").last.click()
    finished(page, "queries.fasta")


def run_tool(page: Page, url: str, tool: str, picture: Path, choices: dict[str, str]) -> None:
    page.goto(f"{url}/?tool_id={tool}")
    for field, option in {"reference|source": "Installed on this server", **choices}.items():
        page.locator(f"[id='form-element-{field}'] .multiselect").click()
        page.locator(".multiselect__option:visible", has_text=option).first.click()
    expect(page.get_by_text("Small slice of Swiss-Prot").first).to_be_visible()
    page.screenshot(path=picture)
    page.locator("#execute").first.click()


def display(page: Page, name: str, picture: Path, text: str | None = None) -> None:
    finished(page, name).locator(".display-btn").click()
    page.wait_for_timeout(5000)
    if text:
        page.get_by_text(text).first.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    page.screenshot(path=picture)


def main(url: str, pictures: Path) -> None:
    pictures.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_OPTIONS)
        page = browser.new_page(viewport={"width": 1500, "height": 900})
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        try:
            page.goto(url)
            upload(page)
            run_tool(page, url, "esgpfp_predict", pictures / "form.png", {})
            display(page, ": summary", pictures / "summary.png", "chloroplast stroma")
            display(page, ": predictions", pictures / "predictions.png", "GO:0003723")
            run_tool(
                page,
                url,
                "esgpfp_report",
                pictures / "report_form.png",
                {"predictions": ": predictions", "hits": ": hits"},
            )
            display(page, "esgpfp report", pictures / "report.png")
            for workflow in connect(url).workflows.get_workflows():
                page.goto(f"{url}/workflows/edit?id={workflow['id']}")
                expect(page.locator(".workflow-node")).to_have_count(workflow["number_of_steps"])
                page.wait_for_timeout(3000)
                expect(page.locator(".modal.show, dialog[open], .node-error")).to_have_count(0)
                page.screenshot(path=pictures / f"{'_'.join(workflow['name'].lower().replace(',', '').split())}.png")
        except Exception:
            page.screenshot(path=pictures / "failure.png")
            raise
    print(f"Screenshots are in {pictures}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
