#!/usr/bin/env bash
# Installs a built wheel, then the last commit by its git URL, outside the checkout, and plays every demo from each.
# Then it plays them again on the lowest version of each dependency that pyproject.toml allows.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv venv
pip=(venv/bin/python -m pip --quiet --disable-pip-version-check)

play_demos() {
    venv/bin/nomicbot demo | grep "wins the Fight" >/dev/null
    for pack in raids mines house votes; do venv/bin/nomicbot demo "$pack" >/dev/null; done
    echo "The demos run from $1."
}

"${pip[@]}" wheel --no-deps --wheel-dir dist "$checkout"
"${pip[@]}" install --no-compile dist/*.whl
play_demos "a wheel"
"${pip[@]}" install --no-compile --no-deps --force-reinstall "git+file://$checkout"
play_demos "a git URL"

lowest=$("${PYTHON:-python3}" - "$checkout/pyproject.toml" <<'EOF'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    print(*(each.replace(">=", "==") for each in tomllib.load(file)["project"]["dependencies"]))
EOF
)
# shellcheck disable=SC2086
"${pip[@]}" install --no-compile $lowest
play_demos "the lowest versions of its dependencies"
