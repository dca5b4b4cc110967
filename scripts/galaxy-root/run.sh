#!/bin/sh
# planemo starts Galaxy through this file, as it would in a checkout.
set -e
python "$(dirname "$0")/configure.py"
export GALAXY_CONFIG_OVERRIDE_INTERACTIVETOOLS_ENABLE=false
unset GALAXY_CONFIG_OVERRIDE_TOOL_DEPENDENCY_DIR GALAXY_CONFIG_OVERRIDE_DEPENDENCY_RESOLVERS_CONFIG_FILE
exec galaxy -c "$GALAXY_CONFIG_FILE"
