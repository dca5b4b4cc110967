"""Connects to the Galaxy that scripts/galaxy serves. As a program, it prints the API key or imports the workflows."""

import sys
from pathlib import Path

import requests
from bioblend.galaxy import GalaxyInstance

PROJECT = Path(__file__).parent.parent
WORKFLOWS = sorted(PROJECT.glob("tools/workflows/*.ga"))


def connect(url: str) -> GalaxyInstance:
    """That Galaxy logs every visitor in as one administrator."""
    browser = requests.Session()
    browser.get(url)
    user = browser.get(f"{url}/api/users/current").json()["id"]
    return GalaxyInstance(url, browser.get(f"{url}/api/users/{user}/api_key").json())


if __name__ == "__main__":
    action, galaxy = sys.argv[1], connect(sys.argv[2])
    if action == "key":
        print(galaxy.key)
    else:
        for path in reversed(WORKFLOWS):  # Galaxy lists the newest first
            galaxy.workflows.import_workflow_from_local_path(str(path))
