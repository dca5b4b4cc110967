"""A test with a history of its own in the Galaxy that scripts/galaxy serves."""

import sys
import time
import unittest

from galaxy_client import PROJECT, connect

DATA = PROJECT / "test-data"
PATIENCE = 600  # seconds, for a busy machine


def dataset(found):
    return {"src": "hda", "id": found["id"]}


def eventually(condition, interval=1):
    """The first true value that the function gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "Galaxy took too long"
        time.sleep(interval)
    return value


class ServedTest(unittest.TestCase):
    galaxy = None

    def setUp(self):
        self.history = self.galaxy.histories.create_history(
            self._testMethodName.removeprefix("test_").replace("_", " ")
        )["id"]

    def upload(self, path, **options):
        return self.finished(self.galaxy.tools.upload_file(str(path), self.history, **options)["outputs"][0])

    def start_tool(self, tool, inputs):
        started = self.galaxy.tools.run_tool(self.history, f"esgpfp_{tool}", inputs)
        return {output["output_name"]: dataset(output) for output in started["outputs"]}

    def workflow(self, name):
        (workflow,) = self.galaxy.workflows.get_workflows(name=name)
        return workflow["id"]

    def start_workflow(self, name, inputs):
        run = self.galaxy.workflows.invoke_workflow(
            self.workflow(name), inputs, history_id=self.history, inputs_by="name"
        )
        return run["id"]

    def outputs(self, invocation):
        def shown():
            return self.galaxy.invocations.show_invocation(invocation)

        eventually(lambda: shown()["state"] not in ("new", "ready"))
        self.assertEqual(shown()["messages"], [])
        return {label: dataset(found) for label, found in shown()["outputs"].items()}

    def details(self, found):
        """Of a dataset, once its job has ended."""
        eventually(lambda: self.galaxy.datasets.show_dataset(found["id"])["state"] in ("ok", "error", "paused"))
        return self.galaxy.datasets.show_dataset(found["id"])

    def finished(self, found):
        details = self.details(found)
        self.assertEqual(details["state"], "ok", details["misc_info"])
        return dataset(found)

    def content(self, found):
        return self.download(self.finished(found)).text

    def download(self, found, **options):
        return self.galaxy.make_get_request(f"{self.galaxy.url}/datasets/{found['id']}/display", params=options)

    def error(self, found):
        """What the history panel shows of a failed dataset."""
        details = self.details(found)
        self.assertEqual(details["state"], "error")
        return details["misc_info"]

    def named(self, text):
        """The newest dataset with this in its name, as soon as there is one."""

        def matching():
            contents = self.galaxy.histories.show_history(self.history, contents=True, types=["dataset"])
            return [found for found in contents if text in found["name"]]

        return dataset(eventually(matching)[-1])

    def installed(self):
        """The id and name of each installed reference."""
        rows = self.galaxy.tool_data.show_data_table("esgpfp_references")["fields"]
        return [(value, name) for value, name, _ in rows]


def main():
    ServedTest.galaxy = connect(sys.argv.pop(1))
    unittest.main(verbosity=2, warnings="ignore")
