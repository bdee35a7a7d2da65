#!/bin/sh
# Runs in the sandbox in place of git's HTTP transport. It has that transport talk to Keel's gateway, which makes the
# real request outside the sandbox and adds the user's credentials there.
remote=$1 url=${2-$1}
[ -n "$DSH_GIT_GATEWAY" ] || exec git remote-stock-http "$@"

# A CI checkout keeps its token as a header for the remote's URL, which the gateway's URL would not match.
header=$(git config --get-urlmatch http.extraHeader "$url")
exec git -c http.proxy= ${header:+-c "http.$DSH_GIT_GATEWAY/.extraHeader=$header"} \
  remote-stock-http "$remote" "$DSH_GIT_GATEWAY/$url"
