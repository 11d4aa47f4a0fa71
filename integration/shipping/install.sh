#!/bin/sh
# Unpacks AppArmor's parser into bin/. Installing its package would load profiles into this machine's kernel.
set -eu
cd "$(dirname "$0")/../.."

if [ ! -d bin/apparmor ] && command -v apt-get >/dev/null; then
	dir=$(mktemp -d)
	trap 'rm -r "$dir"' EXIT
	sudo=sudo
	[ "$(id -u)" != 0 ] || sudo=
	(cd "$dir" && { apt-get download -q apparmor || { $sudo apt-get update -q && apt-get download -q apparmor; }; })
	dpkg-deb --extract "$dir"/*.deb "$dir/root"
	[ -e "$dir/root/sbin" ] || ln -s usr/sbin "$dir/root/sbin"
	mv "$dir/root" bin/apparmor
fi
