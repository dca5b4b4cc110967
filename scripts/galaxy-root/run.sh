#!/bin/sh
# planemo starts Galaxy through this file, as it would in a checkout.
set -e
python "$(dirname "$0")/configure.py"
# planemo repeats its settings in the environment, where they would win over the file.
for name in $(env | sed -n 's/^\(GALAXY_CONFIG_OVERRIDE_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
exec galaxy -c "$GALAXY_CONFIG_FILE"
