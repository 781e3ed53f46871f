#!/bin/sh
# Sets other people's hooks up in the current repository, the way their users do.
# Each calls ./check, which logs the event and can be told to fail or to stage a file.
#
#   usage: tools.sh (tool|guild)...    installs $TOOL and guild in that order
set -eu

events='pre-commit commit-msg pre-push'

# hooks DIR FIRST-LINE COMMAND: one hand-written hook per event. EVENT in COMMAND stands for its name.
hooks() {
	mkdir -p "$1"
	for event in $events; do
		printf '%s\n%s\n' "$2" "$3" | sed "s/EVENT/$event/" >"$1/$event"
		chmod +x "$1/$event"
	done
}

# framework PROGRAM: pre-commit, or prek, which reads the same file.
framework() {
	{
		printf 'repos:\n- repo: local\n  hooks:\n'
		for event in $events; do
			printf '  - {id: %s, name: %s, entry: ./check %s, language: system, stages: [%s], always_run: true, pass_filenames: false}\n' "$event" "$event" "$event" "$event"
		done
	} >.pre-commit-config.yaml
	"$1" install -t pre-commit -t commit-msg -t pre-push
}

# tool: installs $TOOL, or installs it again.
tool() {
	case $TOOL in
	husky)
		hooks .husky '' './check EVENT'
		husky
		;;
	lefthook)
		for event in $events; do
			printf '%s:\n  commands:\n    check:\n      run: ./check %s\n' "$event" "$event"
		done >lefthook.yml
		lefthook install
		;;
	pre-commit | prek) framework "$TOOL" ;;
	git-lfs)
		# On an older git, guild's shim holds pre-push. git-lfs says so, exits 2, and has set its filters.
		git lfs install --local || { [ $? = 2 ] && [ "$GIT" != new ]; }
		git lfs track '*.bin'
		;;
	plain) hooks .git/hooks '#!/bin/sh' './check EVENT' ;;
	no-shebang) hooks .git/hooks '# no first line' './check EVENT' ;;
	reads-own-path)
		echo './check "$(basename "$0")"' >.git/hooks/common.sh
		hooks .git/hooks '#!/bin/sh' '. "$(dirname "$0")/common.sh"'
		;;
	symlink)
		printf '#!/bin/sh\n./check "$(basename "$0")"\n' >dispatch
		chmod +x dispatch
		for event in $events; do ln -sf ../../dispatch ".git/hooks/$event"; done
		;;
	global-hooks-path)
		hooks "$HOME/my hooks" '#!/bin/sh' './check "$(basename "$0")"'
		git config --global core.hooksPath '~/my hooks'
		# An older git then calls nothing of guild's that could notice; doctor does.
		if [ "$GIT" != new ] && [ -e .git/hooks/post-index-change ]; then
			guild doctor && exit 1
			guild doctor --fix
		fi
		;;
	*) exit 1 ;;
	esac
}

for who; do
	case $who in
	tool) tool ;;
	guild) guild install ;;
	esac
done
