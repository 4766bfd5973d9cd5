#!/usr/bin/env bash
# Runs the tests with every dependency at its floor in pyproject.toml. It needs uv (pip install uv).
#
#   scripts/test_floors.sh                            every test, on Python 3.11 and 3.12
#   PYTHONS=3.12 scripts/test_floors.sh tests/core    these tests, on one Python
set -euo pipefail
cd "$(dirname "$0")/.."

for python in ${PYTHONS:-3.11 3.12}; do
  export VIRTUAL_ENV=${FLOORS:-$PWD/build/floors}/$python
  uv venv --quiet --allow-existing --python "$python" "$VIRTUAL_ENV"
  uv pip compile --quiet --python "$VIRTUAL_ENV" --resolution lowest-direct --extra models --extra anthropic \
    pyproject.toml >"$VIRTUAL_ENV/floors.txt"
  # The test tools take the newest versions that leave the floors in place.
  uv pip install --quiet --constraint "$VIRTUAL_ENV/floors.txt" --editable ".[models,dev]"
  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$VIRTUAL_ENV/bin/pytest" "$@"
done
