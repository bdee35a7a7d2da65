// Copies a task's `cwd` into a mirror, as it is now.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isInside, usageError } from '@dsh-keel/dsh-common'
import { statOf } from '@dsh-keel/dsh-loader'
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
  const ignored: string[] = []
  for (const { path, commit } of submodulesIn(tracked)) {
    const folder = join(top, path)
    if (existsSync(join(folder, '.git'))) {
      const copy = await copyTop(folder, true, store, userHome)
      await store.keepSubmodule(copy.tip)
      submodules.push({ path, commit: copy.tip })
      for (const inner of copy.ignored) ignored.push(`${path}/${inner}`)
    } else if (statOf(folder)?.isDirectory() && readdirSync(folder).length === 0) submodules.push({ path, commit })
  }

  const env = { ...store.newIndex(), GIT_WORK_TREE: top }
  const settings = ['-c', `core.excludesFile=${await gatherExcludes(top, isRepository, store, userHome)}`]
  await git.text(top, ['update-index', '-z', '--index-info'], { env, input: tracked })
  await git.dropSubmodules(top, env)
  await git.addAll(
    top,
    settings,
    env,
    submodules.map(({ path }) => `${path}/`),
  )
  const tip = await store.commitIndex(submodules, parent)
  const listArgs = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']
  const listed = await git.text(top, [...settings, ...listArgs], { env })
  const paths = new Set(listed.split('\0').filter((path) => path && !isInsideOutput(join(top, path))))
  for (const path of paths) if (!paths.has(`${dirname(path)}/`)) ignored.push(path)
  return { commit: tip === parent ? head! : tip, tip, ignored }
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
