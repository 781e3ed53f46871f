#!/bin/sh
# Shows real commits stopped and passed, in a throwaway repository and HOME.
# Usage: demo.sh PATH-TO-GUILD
set -eu

if [ -z "${GUILD_DEMO_HOME:-}" ]; then
	home=$(mktemp -d)
	trap 'rm -rf "$home"' EXIT
	bin=$(cd "$(dirname "$1")" && pwd)
	env -i GUILD_DEMO_HOME=1 HOME="$home" PATH="$bin:$PATH" TERM="${TERM:-dumb}" NO_COLOR="${NO_COLOR:-}" GIT_CONFIG_NOSYSTEM=1 sh "$0"
	exit
fi

say() { printf '\n# %s\n' "$*"; }

# show EXIT-CODE COMMAND runs the command, and ends the demo if it exits otherwise.
show() {
	printf '$ %s\n' "$2"
	code=0
	eval "$2" 2>&1 || code=$?
	[ "$code" = "$1" ] || { echo "demo: that exited with $code, not $1" >&2; exit 1; }
}

made_up() { LC_ALL=C tr -dc 'A-Za-z0-9' </dev/urandom | head -c "$1"; }

git config --global user.name Dev
git config --global user.email dev@example.com
git init -q -b main "$HOME/shop"
cd "$HOME/shop"
salt=$(made_up 24)
echo .env >.gitignore
printf 'PORT=8080\nSESSION_SALT=%s\n' "$salt" >.env

say 'One command sets it up.'
show 0 'guild install'
show 0 'git add -A && git commit -qm "Add the guild policy"'

say 'A token is stopped, and never printed.'
printf 'import os\n\nclient = connect("%s_%s")\n' ghp "$(made_up 36)" >settings.py
show 1 'git add -A && git commit -qm "Connect to the API"'

say 'So is a value from .env, which no rule knows.'
printf 'import os\n\nsessions = start("%s")\n' "$salt" >settings.py
show 1 'git add -A && git commit -qm "Start sessions"'

say 'Honest work passes in silence.'
printf 'import os\n\nsessions = start(os.environ["SESSION_SALT"])\n' >settings.py
show 0 'git add -A && git commit -qm "Start sessions"'
show 0 'git log --format=%s'

say "An agent's commands are judged by their effect. These are explained, not run."
show 1 'guild explain "git clean -xdf"'
show 0 'guild explain "rm -rf build && go test ./..."'
