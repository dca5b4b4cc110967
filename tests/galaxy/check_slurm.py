"""The parallel workflows on a real Slurm, sized by tools/job_conf.slurm.yml. Run by `scripts/galaxy slurm`."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from served import DATA, ServedTest, eventually, main

SAMPLE = {"Installed reference": "sample"}


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def running_searches():
    """The arguments and environment of each MMseqs2 that a job of this Slurm has started."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            arguments, settings = ((process / name).read_text(errors="replace") for name in ("cmdline", "environ"))
            environment = dict(setting.partition("=")[::2] for setting in settings.split("\0"))
            ours = environment.get("SLURM_CONF") == os.environ["SLURM_CONF"] and "SLURM_JOB_ID" in environment
            if ours and re.match(r"[^\0]*mmseqs[^\0]*\0(prefilter|align)\0", arguments):
                found.append((arguments.split("\0"), environment))
    return found


class OnSlurm(ServedTest):
    def jobs(self, tool):
        jobs = self.galaxy.jobs.get_jobs(history_id=self.history, tool_id=tool)
        return [job | self.galaxy.jobs.get_destination_params(job["id"]) for job in jobs]

    def test_slurm_listens_on_loopback_only(self):
        ports = re.findall(r"Port=(\d+)", Path(os.environ["SLURM_CONF"]).read_text())
        sockets = [output_of("ss", "-Hltn", f"sport = :{port}").split()[3::5] for port in ports]
        self.assertEqual([[address[:4] for address in own] for own in sockets], [["127."], ["127."]])

    def test_other_tools_keep_the_servers_default(self):
        queries = self.upload(DATA / "queries.fasta")
        self.finished(self.start_tool("split", {"what|queries": queries})["listing"])
        other = "CONVERTER_fasta_to_tabular"
        self.finished(self.galaxy.tools.run_tool(self.history, other, {"input": queries})["outputs"][0])
        runners = [job["Runner"] for tool in (other, "esgpfp_split") for job in self.jobs(tool)]
        self.assertEqual(runners, ["local", "esgpfp_slurm"])

    def test_a_killed_part_is_run_again_alone_and_the_result_equals_one_job(self):
        proteins = self.upload(DATA / "sequences.fasta.gz")
        run = self.start_workflow("Annotate a proteome in parallel", SAMPLE | {"Proteins": proteins, "Parts": 3})

        arguments, environment = eventually(running_searches, interval=0.05)[0]
        output_of("scancel", environment["SLURM_JOB_ID"])
        self.assertEqual(arguments[arguments.index("--threads") + 1], "8")
        self.assertEqual((environment["GALAXY_SLOTS"], environment["GALAXY_MEMORY_MB"]), ("8", "8000"))

        merged = self.outputs(run)
        self.assertEqual(self.details(merged["Summary"])["state"], "paused")
        eventually(lambda: sorted(job["state"] for job in self.jobs("esgpfp_predict")) == ["error", "ok", "ok"])
        (killed,) = [job for job in self.jobs("esgpfp_predict") if job["state"] == "error"]
        self.assertEqual(killed["Runner Job ID"], environment["SLURM_JOB_ID"])

        self.galaxy.jobs.rerun_job(killed["id"], remap=True)
        eventually(lambda: all(self.details(found)["state"] != "paused" for found in merged.values()))
        parts = {label: self.content(found) for label, found in merged.items()}
        self.assertEqual(sorted(job["state"] for job in self.jobs("esgpfp_predict")), ["error", "ok", "ok", "ok"])

        whole = self.start_tool("predict", {"queries": proteins})
        self.assertEqual(parts["Summary"].count("\n"), 1 + 1856)
        for label, text in parts.items():
            self.assertTrue(text == self.content(whole[label.lower()]), f"{label} differs from the single job's")

    def test_neighbors_stored_in_parts_equal_those_of_one_job(self):
        run = self.start_workflow("Store neighbors in parallel", SAMPLE | {"Parts": 3})
        in_parts = self.finished(self.outputs(run)["Reference with neighbors"])
        whole = self.finished(self.start_tool("rebuild", {"neighbors": True, "train": False})["output"])
        self.assertEqual([job["Runner"] for job in self.jobs("esgpfp_neighbors")], ["esgpfp_slurm"] * 3)
        first, second = (self.download(own, filename="neighbors.arrow").content for own in (in_parts, whole))
        self.assertTrue(first.startswith(b"ARROW") and first == second)


if __name__ == "__main__":
    main()
