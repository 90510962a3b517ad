#!/bin/sh
# bootstrap-hook.sh setup|finish ROOT
# mmdebstrap's hook. It installs from the host's mirrors, then restores the default sources.
set -eu
apt=$2/etc/apt

if [ "$1" = setup ]; then
    mv "$apt/sources.list" "$apt/default"
    sh "$(dirname "$0")/mirror-sources" <"$apt/default" >"$apt/sources.list"
    printf 'Acquire::Retries "3";\nAcquire::https::CaInfo "%s";\n' "$(dirname "$0")/ca.pem" >"$apt/apt.conf.d/99builder"
else
    # Lists are named for their mirror, so mmdebstrap's own clean-up would miss them.
    find "$2/var/lib/apt/lists" "$2/var/cache/apt" "$2/var/log" -type f -delete
    mv "$apt/default" "$apt/sources.list"
    rm -f "$apt/apt.conf.d/99builder" "$2/etc/hostname" "$2/etc/resolv.conf"
fi
