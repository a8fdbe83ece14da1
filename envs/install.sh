#!/bin/sh
# Builds one environment at the given prefix from the files beside this one, unless it is current.
# Their lists are joined, since micromamba would run pip once a file, each run undoing the last.
set -eu
prefix=$1
cd "$(dirname "$0")"
files="host.yaml cosmology.yaml radio.yaml analysis.yaml torch.yaml hera.yaml"
conda_pins=$(sed -n 's/^  - \(.*=.*\)/\1/p' $files | sort -u)
pip_pins=$(sed -n 's/^      - //p' $files | sort -u)
wanted="$prefix $conda_pins $pip_pins $(sed -n '/^\[project/,/^\[tool/p' ../pyproject.toml)"
stamp="$prefix/dawnsift-pins.txt"
[ -f "$stamp" ] && [ "$(cat "$stamp")" = "$wanted" ] && exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if ! mamba=$(command -v micromamba); then
    case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) platform=linux-64 ;;
    *) echo "dawnsift's environment is pinned for Linux on x86-64." >&2 && exit 1 ;;
    esac
    mamba=$scratch/micromamba
    releases=${MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases}
    curl -fsSL -o "$mamba" "$releases/latest/download/micromamba-$platform"
    chmod +x "$mamba"
fi

rm -rf "$prefix"
"$mamba" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge $conda_pins
# pip's cache could hold a 21cmFAST that was linked to another environment's libraries.
"$mamba" run --prefix "$prefix" python -m pip install --quiet --no-cache-dir $pip_pins --editable ..
"$prefix/bin/python" -m pip check
printf '%s' "$wanted" >"$stamp"
