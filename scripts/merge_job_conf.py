"""Merge a sample job configuration into a server's, as docs/galaxy-admin.md asks of an administrator.

usage: python scripts/merge_job_conf.py SAMPLE JOB_CONF
"""

import sys
from pathlib import Path

import yaml

if __name__ == "__main__":
    sample, server = (yaml.safe_load(Path(path).read_text()) for path in sys.argv[1:])
    server["runners"] |= sample["runners"]
    server["execution"]["environments"] |= sample["execution"].pop("environments")
    server["execution"] |= sample["execution"]
    server["tools"] = [*server.get("tools", []), *sample["tools"]]
    Path(sys.argv[2]).write_text(yaml.safe_dump(server, sort_keys=False))
