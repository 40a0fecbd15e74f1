# shellcheck shell=bash
# What the scripts of this folder share. Each runs by itself, from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Tests that need the standard's data or an outside program fail without it, where they would skip.
export CI=1
# Nothing is left out, and samples have their full size.
export COOKWALA_TESTS=all

# A release is built so, and every step that does the same compiles into one cache.
export CGO_ENABLED=0
GOFLAGS=$(go env GOFLAGS)
[[ $GOFLAGS == *-trimpath* ]] || GOFLAGS+=' -trimpath'
export GOFLAGS

# No check reads the settings of whoever runs it.
export COOKWALA_CONFIG=/dev/null

# Programs that we install outside the system's folders go here.
export cache=${XDG_CACHE_HOME:-$HOME/.cache}/cookwala

fail() {
	echo "$*" >&2
	exit 1
}

step() {
	printf '\n== [%ds] %s\n' "$SECONDS" "$*"
	"$@"
}

# Runs two commands at once, for when one of them leaves a processor idle. The
# second keeps its output until the first has ended, and cannot set a variable.
together() {
	local log other
	log=$(mktemp)
	("$2") >"$log" 2>&1 &
	other=$!
	"$1"
	wait "$other" || fail "$(cat "$log" && rm "$log")"$'\n'"$2 failed."
	cat "$log" && rm "$log"
}

debian_install() {
	local as_root=()
	((EUID == 0)) || as_root=(sudo)
	[[ -v apt_is_updated ]] || "${as_root[@]}" apt-get update -qq
	export apt_is_updated=1
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Tests run servers of their own on loopback. A package's service would take
# ports and is not wanted, so the policy that Debian's packages ask forbids it.
install_unstarted() (
	policy=/usr/sbin/policy-rc.d as_root=()
	((EUID == 0)) || as_root=(sudo)
	if [[ ! -e $policy ]]; then
		trap '"${as_root[@]}" rm "$policy"' EXIT
		printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin "$policy"
	fi
	debian_install "$@"
)

install_node() {
	command -v node && command -v npm || debian_install nodejs npm
}
