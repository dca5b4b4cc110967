"""Connects to the Galaxy that scripts/galaxy serves. As a program, it prints the API key or imports the workflows."""

import sys
from pathlib import Path

import requests
from bioblend.galaxy import GalaxyInstance
from gxformat2 import python_to_workflow

PROJECT = Path(__file__).parent.parent


def connect(url: str) -> GalaxyInstance:
    """That Galaxy logs every visitor in as one administrator."""
    browser = requests.Session()
    browser.get(url)
    user = browser.get(f"{url}/api/users/current").json()["id"]
    return GalaxyInstance(url, browser.get(f"{url}/api/users/{user}/api_key").json())


def import_workflow(galaxy: GalaxyInstance, path: Path) -> None:
    """Galaxy reads no readme from a workflow in YAML, so it is given one in its own format."""
    readme = path.with_name(path.name.replace(".gxwf.yml", ".md")).read_text()
    galaxy.workflows.import_workflow_dict(python_to_workflow({"yaml_content": path.read_text()}) | {"readme": readme})


if __name__ == "__main__":
    action, galaxy = sys.argv[1], connect(sys.argv[2])
    if action == "key":
        print(galaxy.key)
    else:
        for path in sorted(PROJECT.glob("tools/workflows/*.gxwf.yml"), reverse=True):
            import_workflow(galaxy, path)
