#!/bin/sh
# Installs what TestInteropKeychain needs, from Debian's or Ubuntu's packages:
# GNOME Keyring as a real Secret Service, a message bus, and libsecret's own client.
#
#   usage: setup.sh
set -eu

missing=
for need in gnome-keyring-daemon:gnome-keyring dbus-daemon:dbus dbus-send:dbus secret-tool:libsecret-tools; do
	command -v "${need%:*}" >/dev/null || missing="$missing ${need#*:}"
done
[ -n "$missing" ] || exit 0

command -v apt-get >/dev/null || { echo "$0: install these packages first:$missing" >&2; exit 1; }
as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to be split
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
