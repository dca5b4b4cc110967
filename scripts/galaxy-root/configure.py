"""Adjusts the configuration that planemo wrote: no downloads, and the project's own tool list and resolver."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

path = Path(os.environ["GALAXY_CONFIG_FILE"])
copy = Path(os.environ["ESGPFP_COPY"])
config = json.loads(path.read_text())
galaxy = config["galaxy"]

# The tools load through tool_conf.xml, so that it is tested too.
planemo_tools = galaxy["tool_config_file"].split(",")[0]
toolbox = ElementTree.parse(planemo_tools)
for entry in list(toolbox.getroot()):
    if "tools/esgpfp" in entry.get("dir", entry.get("file", "")):
        toolbox.getroot().remove(entry)
toolbox.write(planemo_tools)

(path.parent / "data").mkdir(exist_ok=True)
config["gravity"] |= {"gx_it_proxy": {"enable": False}, "celery": {"enable_beat": False, "loglevel": "WARNING"}}
galaxy.pop("dependency_resolvers_config_file", None)
galaxy |= {
    "tool_config_file": f"{galaxy['tool_config_file']},{copy / 'tool_conf.xml'}",
    "tool_data_table_config_path": str(copy / "tools/esgpfp/tool_data_table_conf.xml.test"),
    "data_manager_config_file": str(copy / "tools/data_manager_esgpfp/data_manager_conf.xml"),
    "dependency_resolvers": [{"type": "galaxy_packages", "base_path": os.environ["ESGPFP_DEPENDENCIES"]}],
    "interactivetools_enable": False,
    "involucro_auto_init": False,
    "conda_auto_init": False,
    "metadata_strategy": "directory_celery",  # no new interpreter after each job
}
path.write_text(json.dumps(config))
