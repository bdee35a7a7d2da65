#!/bin/sh
# Runs in the sandbox in place of git's HTTP transport. It has that transport talk to Keel's gateway, which makes the
# real request outside the sandbox and adds the user's credentials there.
[ -n "$DSH_GIT_GATEWAY" ] || exec git remote-stock-http "$@"
exec git -c http.proxy= remote-stock-http "$1" "$DSH_GIT_GATEWAY/${2-$1}"
