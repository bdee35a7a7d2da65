import { basename, dirname, join } from 'node:path'
import { exists } from '@dsh-keel/dsh-sandbox/paths'

// Which files of a git folder tell git what to run. Paths here are relative to the git folder, and reach into the
// git folders of its submodules (`modules/NAME`, where a name may hold slashes) and worktrees (`worktrees/NAME`).

/** A branch may be called `config`. Git cannot read such content as settings, wherever it lies. */
const REF_OR_LOG = /^(?:[0-9a-f]{40,64}\s|ref: refs\/)/
const UNDER_REFS = /(?:^|\/)refs\/.+\//
const RUNS_A_COMMAND = /^\s*(?:exec|x)\s/m

export function isConfigFile(path: string, text: string): boolean {
  if (!/^config(?:\.worktree)?$/.test(basename(path))) return false
  return !(/(?:^|\/)refs\//.test(path) && (text === '' || REF_OR_LOG.test(text)))
}

/** Whether `path` is the hooks folder of a git folder that exists under `root`, or lies in it. */
export function isHook(root: string, path: string): boolean {
  for (let step = path; step !== '.'; step = dirname(step)) {
    if (basename(step) !== 'hooks') continue
    if (dirname(step) === '.') return true
    if (['HEAD', 'objects'].every((name) => exists(join(root, dirname(step), name)))) return true
  }
  return false
}

/** Whether a file with this content would lead git to settings that nobody has checked. */
export function redirectsGit(path: string, text: string): boolean {
  if (UNDER_REFS.test(path) && (text === '' || REF_OR_LOG.test(text))) return false
  if (basename(path) === 'commondir') return !(/(?:^|\/)worktrees\/[^/]+\/commondir$/.test(path) && text === '../..\n')
  // These two folders are an old way to define remotes.
  return /^(?:modules\/.+\/)?(?:remotes|branches)\/[^/]+$/.test(path) && !REF_OR_LOG.test(text) && text !== ''
}

/** The steps left in a rebase, without those that run a command: the user may continue it outside the sandbox. */
export function withoutCommands(path: string, bytes: Buffer): Buffer {
  if (!/^(?:git-rebase-)?todo$/.test(basename(path))) return bytes
  const lines = bytes.toString('latin1').split('\n')
  return Buffer.from(lines.map((line) => (RUNS_A_COMMAND.test(`${line}\n`) ? `# ${line}` : line)).join('\n'), 'latin1')
}

/** Files that are not carried in either direction: locks, drafts, sample hooks, and the copies themselves. */
export function staysBehind(path: string): boolean {
  return /^(?:objects|keel-\d+)(?:\/|$)|\.lock$|(?:^|\/)hooks\/[^/]+\.sample$|(?:^|\/)objects\/.*(?:tmp_|\.tmp-)|(?:^|\/)(?:gc\.pid|packed-refs\.new|fsmonitor--daemon.*)$/.test(
    path,
  )
}
