#!/bin/bash
# reach.sh URL...
# Prints the first hop of each address, as HOST:PORT, if this container cannot connect to it.
# "apt" stands for the base's own archive.
for url; do
    if [ "$url" = apt ]; then url=$(apt-get update --print-uris | grep -oEm 1 "https?://[^']+"); fi
    scheme=${url%%://*}
    server=${url#*://}
    server=${server%%/*}
    port=80
    if [ "$scheme" = https ]; then port=443; fi

    proxy_variable=${scheme}_proxy
    host=${server%:*}
    if [ -n "${!proxy_variable:-}" ] && [[ ,${no_proxy:-}, != *[,\ .]"$host",* ]]; then
        server=${!proxy_variable#*://}
        server=${server%%/*}
        port=80
    fi
    server=${server##*@}
    if [[ $server =~ ^(.*):([0-9]+)$ ]]; then server=${BASH_REMATCH[1]} port=${BASH_REMATCH[2]}; fi
    # shellcheck disable=SC2016 # expanded by the inner shell
    timeout 5 bash -c ': </dev/tcp/$0/$1' "${server//[][]/}" "$port" || echo "$server:$port"
done
