import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { sessionTempDir } from '@dsh-keel/dsh-common'
import { runGit } from './program.ts'

/** What the values that name paths are judged against. */
export interface ConfigPlace {
  /** The folder that holds the config file. */
  readonly gitDir: string
  /** Whether commands can write at a path. */
  isWritable(path: string): boolean
  /** Whether pushing to the repository at a writable path runs nothing that a command wrote. */
  isHarmlessRemote(path: string): boolean
}

/** The settings that commands may save. None of them names a program, or a file with more settings. */
const HARMLESS_KEY = new RegExp(
  `^(?:${String.raw`(?:user|author|committer)\.(?:name|email|useconfigonly)
  core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|symlinks|ignorecase|precomposeunicode|autocrlf|eol)
  core\.(?:safecrlf|quotepath|whitespace|abbrev|longpaths|compression|commentchar|untrackedcache|preloadindex)
  core\.sparsecheckout(?:cone)? index\.(?:sparse|version) extensions\.(?:worktreeconfig|objectformat|partialclone|refstorage|relativeworktrees)
  branch\..+\.(?:merge|rebase|description|[a-z-]*merge-base) branch\.(?:autosetupmerge|autosetuprebase|sort)
  remote\..+\.(?:fetch|push|tagopt|mirror|prune|prunetags|promisor|partialclonefilter|skipdefaultupdate|skipfetchall|gh-resolved)
  submodule\..+\.(?:active|branch|ignore|shallow|fetchrecursesubmodules) submodule\.(?:active|recurse|fetchjobs)
  push\.(?:default|autosetupremote|followtags) pull\.(?:rebase|ff) fetch\.(?:prune|prunetags|parallel)
  merge\.(?:ff|conflictstyle|log|renames|renamelimit|autostash) rebase\.(?:autostash|autosquash|updaterefs)
  diff\.(?:algorithm|renames|renamelimit|context|colormoved|noprefix|mnemonicprefix) commit\.(?:verbose|cleanup)
  (?:advice|color|column|status|rerere|pack|i18n|feature)\..+ log\.(?:date|decorate|follow) init\.defaultbranch tag\.sort
  gc\.(?:auto|autodetach) maintenance\.auto blame\.ignorerevsfile http\.(?:postbuffer|version)
  lfs\.(?:repositoryformatversion|.+\.(?:access|locksverify))`
    .split(/\s+/)
    .join('|')})$`,
)
const FORMAT_KEY = 'core.repositoryformatversion'
const NAMES_A_REMOTE = /^(?:(?:remote|submodule)\..+\.(?:push)?url|branch\..+\.(?:push)?remote|remote\.pushdefault)$/
const SUBMODULE_UPDATE = /^submodule\..+\.update$/
const SIGNING = /^(?:commit|tag)\.gpgsign$/
/** Removing a remote, a branch or a submodule removes every setting in its section. */
const REMOVABLE = /^(?:remote|branch|submodule)\..+\.|^core\.worktree$/

/** Matches every key that can be saved with some value, in the syntax of `grep -E`. */
export const SAVABLE_KEYS: string = [HARMLESS_KEY, NAMES_A_REMOTE, SUBMODULE_UPDATE, SIGNING, /^core\.worktree$/]
  .map(({ source }) => source.replaceAll('(?:', '('))
  .join('|')

function isHarmless(key: string, value: string, place: ConfigPlace): boolean {
  if (NAMES_A_REMOTE.test(key)) return isHarmlessAddress(value, !key.endsWith('url'), place)
  if (SUBMODULE_UPDATE.test(key)) return !value.startsWith('!')
  if (SIGNING.test(key)) return /^(?:false|no|off|0)$/i.test(value)
  if (key === 'core.worktree') {
    const tree = resolve(place.gitDir, value)
    // Only a submodule needs it. Elsewhere it would move a relative hooks path to a folder that is not protected.
    return place.gitDir.includes('/modules/') && place.isWritable(tree) && !tree.split('/').includes('.git')
  }
  return HARMLESS_KEY.test(key)
}

/** `helper::address` and an unknown scheme run a helper program, and a push to a local path runs the hooks there. */
function isHarmlessAddress(value: string, mayBeName: boolean, place: ConfigPlace): boolean {
  if (/^(?:https?|ssh|git):\/\/[^-]/.test(value) || /^\w[\w.@-]*:(?!:|\/\/)/.test(value)) return true
  if (mayBeName && /^(?:\.|\w[\w.-]*)$/.test(value)) return true
  const local = value.replace(/^file:\/\/(?=\/[^%]*$)/, '')
  if (/^[-~]|:/.test(local)) return false
  const path = resolve(place.gitDir, '..', local)
  return !/^\/(?:proc|dev)\//.test(path) && (!place.isWritable(path) || place.isHarmlessRemote(path))
}

/** Every value of every key. Git itself reads the text, so that no spelling can mean one thing here and another there. */
function parse(text: string): Map<string, string[]> {
  const settings = new Map<string, string[]>()
  if (!text) return settings
  for (const entry of runGit(['config', '--file', '-', '--no-includes', '--list', '-z'], text).split('\0')) {
    const [key, ...lines] = entry.split('\n')
    if (key) settings.set(key, [...(settings.get(key) ?? []), lines.length > 0 ? lines.join('\n') : 'true'])
  }
  return settings
}

export interface MergedConfig {
  readonly text: string
  /** The keys whose changes were left out. */
  readonly refused: readonly string[]
}

/**
 * Applies to `real` the harmless ones among the changes that lead from `before` to `after`.
 * @throws if `after` is not a usable config.
 */
export function mergeConfig(real: string, before: string, after: string, place: ConfigPlace): MergedConfig {
  const [old, wanted] = [parse(before), parse(after)]
  // Git never removes this key, so the file was overwritten with something else, and is not a list of removals.
  if (old.has(FORMAT_KEY) && !wanted.has(FORMAT_KEY)) throw new Error('The text is not the config of a repository.')
  const accepted = new Map<string, string[]>()
  const refused: string[] = []
  for (const key of new Set([...old.keys(), ...wanted.keys()])) {
    const [was = [], values = []] = [old.get(key), wanted.get(key)]
    if (JSON.stringify(was) === JSON.stringify(values)) continue
    const harmless =
      values.length > 0
        ? values.every((value) => isHarmless(key, value, place))
        : REMOVABLE.test(key) || was.every((value) => isHarmless(key, value, place))
    if (harmless) accepted.set(key, values)
    else refused.push(key)
  }
  if (refused.length === 0 && real === before) return { text: after, refused }
  return { text: accepted.size > 0 ? withSettings(real, accepted) : real, refused }
}

function withSettings(text: string, settings: ReadonlyMap<string, readonly string[]>): string {
  const present = parse(text)
  // Commands cannot see this folder, so none can change the draft.
  const folder = mkdtempSync(join(sessionTempDir('git-config'), 'draft-'))
  const file = join(folder, 'config')
  try {
    writeFileSync(file, text)
    for (const [key, values] of settings) {
      if (present.has(key)) runGit(['config', '--file', file, '--unset-all', '--', key])
      for (const value of values) runGit(['config', '--file', file, '--add', '--', key, value])
    }
    return readFileSync(file, 'utf8')
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** What the model or the user is told about settings that were left out. */
export function describeRefusedSettings(file: string, keys: readonly string[]): string {
  return `The change to ${keys.join(', ')} in ${file} was not saved, because such a setting could make git run a program outside the sandbox. For one command, use git -c KEY=VALUE. To keep it, the user can run git config themselves.`
}
