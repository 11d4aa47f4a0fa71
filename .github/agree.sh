#!/usr/bin/env bash
# usage: agree.sh TAG PRERELEASE DIR
# Fails unless the tag, the changelog, the release's channel and the assets in DIR name one version.
set -euo pipefail
tag=$1 prerelease=$2 dist=$3

expect() {
	[ "$2" = "$3" ] && return
	echo "$1 is '$2', but the tag $tag needs '$3'. Nothing was published." >&2
	exit 1
}

number='(0|[1-9][0-9]*)'
if ! [[ $tag =~ ^v$number\.$number\.$number(-(alpha|beta|rc)\.$number)?$ ]]; then
	echo "The tag is not like v1.2.3 or v1.2.3-rc.1. Nothing was published." >&2
	exit 1
fi
suffixed=false
[[ $tag != *-* ]] || suffixed=true
expect "The release's prerelease flag" "$prerelease" "$suffixed"
expect "The newest version in CHANGELOG.md" "$(awk '/^## v/ { print $2; exit }' CHANGELOG.md)" "$tag"

(cd "$dist" && sha256sum --check --quiet checksums.txt)
name=git-dst_${tag}_linux_$(dpkg --print-architecture)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
tar -xzf "$dist/$name.tar.gz" -C "$scratch"
expect "The program's version" "$("$scratch/$name/bin/git-dst" version)" "git dst $tag"
expect "The package's version" "$(dpkg-deb --field "$dist/$name.deb" Version)" "$(tr - '~' <<<"${tag#v}")"
