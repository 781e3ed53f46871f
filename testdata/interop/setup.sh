#!/bin/sh
# Installs the real hook managers and a git with config hooks for the interop
# suite, at pinned versions. What is already in DIR is kept.
#
#   usage: setup.sh DIR
#   DIR/bin        husky, lefthook, prek, pre-commit, git-lfs, node
#   DIR/git/bin    the newest git; the older one is the system's
set -eu

[ $# -eq 1 ] || { echo "usage: $0 DIR" >&2; exit 2; }
mkdir -p "$1/bin"
dir=$(cd "$1" && pwd)

# need PROGRAM: stops unless PROGRAM is on PATH.
need() {
	command -v "$1" >/dev/null || { echo "$0: $1 is needed and is not on PATH" >&2; exit 1; }
}

# pinned NAME SPEC: succeeds if DIR/NAME was installed from exactly SPEC.
pinned() {
	[ "$(cat "$dir/$1.pin" 2>/dev/null)" = "$2" ]
}

# conda NAME SPEC...: makes DIR/NAME a conda-forge environment.
conda() {
	name=$1
	shift
	pinned "$name" "$*" && return
	need micromamba
	rm -rf "${dir:?}/$name"
	micromamba create -q -y -p "$dir/$name" --override-channels -c conda-forge "$@"
	echo "$*" >"$dir/$name.pin"
}

# node_packages SPEC...: installs into DIR/npm. Install scripts stay off,
# because lefthook's would hook the repository that holds DIR.
node_packages() {
	pinned npm "$*" && return
	need npm
	npm install --silent --prefix "$dir/npm" --ignore-scripts --no-audit --no-fund "$@"
	echo "$*" >"$dir/npm.pin"
}

need node
conda git git=2.56.0
conda conda pre-commit=4.7.0 git-lfs=3.7.1
node_packages husky@9.1.7 lefthook@2.3.3 @j178/prek@0.5.3

ln -sf "$(command -v node)" "$dir/conda/bin/pre-commit" "$dir/conda/bin/git-lfs" "$dir/npm/node_modules/.bin/husky" "$dir/bin/"
# The native programs, without the launchers that start node first.
for program in lefthook prek; do
	native=$(find "$dir/npm/node_modules" -type f -name "$program" -size +1000k | head -n 1)
	[ -n "$native" ] || { echo "$0: npm installed no $program program for this platform" >&2; exit 1; }
	chmod +x "$native"
	ln -sf "$native" "$dir/bin/$program"
done
