// Copies a task's `cwd` into a mirror, as it is now.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isInside, usageError } from '@dsh-keel/dsh-common'
import { statOf } from '@dsh-keel/dsh-loader'
import { isFolder } from '@dsh-keel/dsh-sandbox/paths'
import type { Git, GitOptions } from '../git.ts'
import { isInsideOutput } from '../records.ts'
import { AS_USER, submodulesIn, type Store, type Submodule } from './store.ts'

export interface FolderCopy {
  /** The folder's own commit if nothing has changed since, and otherwise `tip`. */
  readonly commit: string
  /** The mirror's commit with the folder's files. */
  readonly tip: string
  /** What git ignores in the folder and its submodules. The name of a folder ends with a slash. */
  readonly ignored: readonly string[]
}

/** A folder that belongs to a repository brings the whole of that, as `top`. */
export async function copyFolder(
  folder: string,
  store: Store,
  userHome: string,
): Promise<FolderCopy & { top: string; subfolder: string }> {
  const { git } = store
  const found = await git.ask(folder, ['rev-parse', '--show-toplevel', '--show-prefix'], AS_USER)
  const [root, prefix = ''] = found?.split('\n') ?? []
  const isRepository =
    root !== undefined &&
    !isInside(root, userHome) &&
    (!prefix || (await git.ask(folder, ['check-ignore', '.'], AS_USER)) === undefined)
  const top = isRepository ? root : folder
  if (isInside(top, userHome)) {
    throw usageError(
      `${top} holds your whole home folder, which is too much to copy for each task. Name a project in "cwd" or "repo".`,
    )
  }
  return { ...(await copyTop(top, isRepository, store, userHome)), top, subfolder: isRepository ? prefix : '' }
}

/** The history, if there is one, and on top of it a commit with whatever is not committed. */
async function copyTop(top: string, isRepository: boolean, store: Store, userHome: string): Promise<FolderCopy> {
  const { git } = store
  const head = isRepository ? await store.commitOf('HEAD', top) : undefined
  const parent = head && (await store.fetchLocal(top, head)) ? await store.withWholeHistory(head) : undefined
  const tracked = isRepository ? await git.bytes(top, ['ls-files', '--stage', '-z'], AS_USER) : Buffer.alloc(0)

  const submodules: Submodule[] = []
  const ignored = new Set<string>()
  for (const { path, commit } of submodulesIn(tracked)) {
    const folder = join(top, path)
    if (existsSync(join(folder, '.git'))) {
      const copy = await copyTop(folder, true, store, userHome)
      await store.keepSubmodule(copy.tip)
      submodules.push({ path, commit: copy.tip })
      for (const inner of copy.ignored) ignored.add(`${path}/${inner}`)
    } else if (isFolder(folder) && readdirSync(folder).length === 0) submodules.push({ path, commit })
  }

  const env = { ...store.newIndex(), GIT_WORK_TREE: top }
  const settings = ['-c', `core.excludesFile=${await gatherExcludes(top, isRepository, store, userHome)}`]
  await git.text(top, ['update-index', '-z', '--index-info'], { env, input: tracked })
  await git.dropSubmodules(top, env)
  const leftOut = submodules.map(({ path }) => `${path}/`)
  const nested = await git.addAll(top, settings, env, leftOut)
  // A repository that is no submodule was added as plain files, without regard to its own list of files to ignore.
  for (const folder of nested) {
    const paths = (await ignoredIn(join(top, folder), git, [], AS_USER)).map((path) => folder + path)
    if (paths.length === 0) continue
    const remove = [
      '--literal-pathspecs',
      'rm',
      '-qrf',
      '--cached',
      '--ignore-unmatch',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
    ]
    await git.text(top, remove, { env, input: Buffer.from(paths.join('\0')) })
    for (const path of paths) ignored.add(path)
  }
  const tip = await store.commitIndex(submodules, parent)
  for (const path of await ignoredIn(top, git, settings, { env })) ignored.add(path)
  return { commit: tip === parent ? head! : tip, tip, ignored: [...ignored] }
}

/** The files and folders that a pattern ignores. */
async function ignoredIn(top: string, git: Git, settings: readonly string[], options: GitOptions): Promise<string[]> {
  const args = [...settings, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']
  const paths = (await git.text(top, args, options)).split('\0').filter(Boolean)
  // Git also lists a folder that merely holds nothing else, together with what it holds. A task may add files there.
  const parents = new Set(paths.map((path) => `${dirname(path)}/`))
  return paths.filter((path) => !parents.has(path) && !isInsideOutput(join(top, path)))
}

/** Git runs without the user's settings, but what they ignore, such as a `.env`, must not be committed and sent to workers. */
async function gatherExcludes(
  top: string,
  isRepository: boolean,
  { git, dir }: Store,
  userHome: string,
): Promise<string> {
  const lists = [await git.userExcludesFile(top, userHome)]
  if (isRepository) lists.push(resolve(top, await git.text(top, ['rev-parse', '--git-path', 'info/exclude'], AS_USER)))
  const patterns = lists.flatMap((list) => (statOf(list)?.isFile() ? [readFileSync(list, 'utf8')] : []))
  const file = join(dir, 'excludes')
  writeFileSync(file, patterns.join('\n'))
  return file
}
