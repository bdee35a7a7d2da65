import { join } from 'node:path'
import { fingerprint, writeFileAtomicSync } from '@dsh-keel/dsh-common'
import { exists } from '@dsh-keel/dsh-sandbox/paths'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import { SAVABLE_KEYS } from './config.ts'

// A few git commands find out only halfway that they cannot write a path: `worktree add` has made its branch by then,
// and a checkout has changed the other files. `git config` would seem to succeed with a setting that is then dropped.
// This script looks first. It is a convenience and enforces nothing.

const SCRIPT = String.raw`
refuse() {
  echo "fatal: cannot write '$1': Read-only file system" >&2
  echo "The sandbox refused this git command before it changed anything." >&2
  exit 128
}
check_worktree() {
  case $1 in add | move | remove) action=$1; shift ;; *) return ;; esac
  while [ $# -gt 0 ]; do
    case $1 in -b | -B | --reason) shift ;; -*) ;; *)
      case $1 in /*) path=$1 ;; *) path=$PWD/$1 ;; esac
      above=$path
      while [ ! -e "$above" ]; do above=$(dirname "$above"); done
      [ -w "$above" ] || refuse "$path"
      [ "$action" = move ] || return ;;
    esac
    [ $# -eq 0 ] || shift
  done
}
check_config() {
  key= value=
  for word; do
    case $word in --local | --worktree | --add | --replace-all | --bool | --type=* | set) ;; -* | get | unset | *-section) return ;;
      *) if [ -z "$key" ]; then key=$word; else value=given; fi ;;
    esac
  done
  [ -n "$value" ] && ! printf '%s\n' "$key" | grep -qiE "$savable" || return
  [ "$(git config --local --get "$key")" != "$word" ] || return
  common=$(cd "$(git rev-parse --git-common-dir 2>/dev/null)" && pwd -P)
  copies | grep -qxF "$common" || return
  echo "The setting $key could make git run a program outside the sandbox. For one command, use git -c $key=VALUE." >&2
  refuse "$common/config"
}
check_commit() {
  commit=$(git rev-parse -q --verify "$2^{commit}" || git for-each-ref --count=1 --format='%(objectname)' "refs/remotes/*/$2")
  [ -n "$commit" ] || return
  case $1 in
    merge | rebase | pull) range=HEAD...$commit ;;
    cherry-pick) range=$commit^..$commit ;;
    revert) range=$commit..$commit^ ;;
    *) range=HEAD..$commit ;;
  esac
  top=$(git rev-parse --show-toplevel)
  fixed_paths | while IFS= read -r path; do
    case $path in "$top"/*) ;; *) continue ;; esac
    git --literal-pathspecs diff --quiet --no-ext-diff --no-textconv "$range" -- "$path"
    [ $? -ne 1 ] || { echo "$path"; break; }
  done
}
check() {
  while [ $# -gt 1 ]; do
    case $1 in -C) cd "$2" 2>/dev/null || return 0; shift ;; -c) shift ;; --git-dir* | --work-tree*) return ;; -*) ;; *) break ;; esac
    shift
  done
  command=$1
  shift
  [ "$command" != worktree ] || { check_worktree "$@"; return; }
  [ "$command" != config ] || { check_config "$@"; return; }
  [ -n "$(fixed_paths)" ] || return
  case "$command $* " in
    checkout*' -- '* | *' --abort '* | *' --continue '*) return ;;
    checkout* | switch* | 'merge '* | rebase* | cherry-pick* | revert* | reset*' --hard '*) ;;
    pull*)
      remote= branch=
      for word; do case $word in -*) ;; *) if [ -z "$remote" ]; then remote=$word; else branch=$word; fi ;; esac; done
      git fetch -q $remote $branch 2>/dev/null || return 0
      set -- FETCH_HEAD ;;
    *) return ;;
  esac
  for word; do
    case $word in -) word='@{-1}' ;; -*) continue ;; esac
    path=$(check_commit "$command" "$word" 2>/dev/null)
    [ -z "$path" ] || refuse "$path"
  done
}
for word; do
  case $word in config | worktree | checkout | switch | merge | rebase | cherry-pick | revert | reset | pull)
    (check "$@"; exit 0) || exit
    break ;;
  esac
done
exec "$git" "$@"
`

/**
 * Writes the script as `git` in a folder below `parent`, and returns that folder, or nothing if that fails.
 * @param fixed The real paths in checkouts that commands cannot write.
 * @param copies The git folders of which commands have a copy.
 */
export function storeGitWrapper(
  parent: string,
  git: string,
  fixed: readonly string[],
  copies: readonly string[],
): string | undefined {
  const text = `#!/bin/sh
git=${shellQuote(git)}
git() { "$git" "$@"; }
savable=${shellQuote(SAVABLE_KEYS)}
copies() { printf '%s\\n' ${copies.map(shellQuote).join(' ')}; }
fixed_paths() { printf '%s\\n' ${fixed.map(shellQuote).join(' ')}; }${SCRIPT}`
  const folder = join(parent, fingerprint(text, 16))
  try {
    if (!exists(join(folder, 'git'))) writeFileAtomicSync(join(folder, 'git'), text, { mode: 0o700, dirMode: 0o700 })
    return folder
  } catch {
    return undefined
  }
}
