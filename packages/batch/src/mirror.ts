// A mirror is a bare repository that holds one source at one commit, on the branch `main`. All the tasks of that source
// are checked out from it, so they start alike however the source changes meanwhile.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isInside, usageError } from '@dsh-keel/dsh-common'
import { statOf } from '@dsh-keel/dsh-loader'
import type { Git } from './git.ts'
import { isInsideOutput } from './records.ts'
import { withSubmodules, type SubmoduleOptions } from './submodules.ts'
import type { Source } from './tasks.ts'

export interface Mirror {
  readonly dir: string
  /** The source's commit. On `main`, one with the files of its submodules may follow. */
  readonly commit: string
  /** The folder below the top of the repository in which tasks work. */
  readonly subfolder: string
  /** For a folder: the files that git ignores there, such as installed dependencies. */
  readonly ignored?: { readonly top: string; readonly paths: readonly string[] }
}

export interface MirrorOptions extends SubmoduleOptions {
  readonly userHome: string
}

type Contents = Omit<Mirror, 'dir'>

export const MIRROR_BRANCH = 'refs/heads/main'

const AS_USER = { asUser: true }
const MAY_BE_COMMIT = /^[\da-f]{4,64}$/i

/** Makes the mirror in `dir`, unless an earlier run has. */
export async function openMirror(source: Source, dir: string, options: MirrorOptions): Promise<Mirror> {
  const { git } = options
  const file = join(dir, 'source.json')
  if (!existsSync(file)) {
    const draft = `${dir}.new`
    for (const stale of [dir, draft]) rmSync(stale, { recursive: true, force: true })
    mkdirSync(draft, { recursive: true, mode: 0o700 })
    await git.text(draft, ['init', '--bare', '--template=', '--initial-branch=main'])
    const { tip, ...contents } =
      source.kind === 'folder'
        ? await copyFolder(source.location, draft, options)
        : await copyRepository(source, draft, options)
    await git.text(draft, ['update-ref', MIRROR_BRANCH, tip])
    writeFileSync(join(draft, 'source.json'), JSON.stringify(contents))
    renameSync(draft, dir)
  }
  return { dir, ...(JSON.parse(readFileSync(file, 'utf8')) as Contents) }
}

/** Throws unless the repository answers and has the ref. Whether it has a commit shows only when it is fetched. */
export async function checkRemote({ location, ref = 'HEAD' }: Source, git: Git): Promise<void> {
  const listed = await git.text('/', ['ls-remote', '--', location, ref], AS_USER)
  if (!listed && !MAY_BE_COMMIT.test(ref))
    throw usageError(`${withoutPassword(location)} has no branch or tag "${ref}".`)
}

async function copyRepository(
  source: Source,
  dir: string,
  options: MirrorOptions,
): Promise<Contents & { tip: string }> {
  const { kind, location, ref = 'HEAD' } = source
  const { git } = options
  if (kind === 'local') {
    const subfolder = await git.text(location, ['rev-parse', '--show-prefix'], AS_USER)
    const commit = await commitOf(ref, location, git)
    if (!commit) throw usageError(`${location} has no branch, tag or commit "${ref}".`)
    const fetched = await fetchLocal(location, commit, dir, git)
    const origin = {
      folder: await git.ask(location, ['rev-parse', '--show-toplevel'], AS_USER),
      url: (await git.ask(location, ['config', 'remote.origin.url'], AS_USER)) ?? location,
    }
    return { commit: fetched, tip: await withSubmodules(dir, fetched, origin, options), subfolder }
  }
  // A server is asked for a commit by its whole name, so a short one has to be looked up among all that it has.
  const isShort = MAY_BE_COMMIT.test(ref) && ref.length < 40
  const wanted = isShort ? ['refs/heads/*:refs/remotes/origin/*', 'refs/tags/*:refs/tags/*'] : [`${ref}:refs/wanted`]
  await git.text(dir, ['--git-dir=.', 'fetch', '--quiet', '--update-shallow', '--', location, ...wanted], AS_USER)
  const commit =
    (await commitOf(isShort ? ref : 'refs/wanted', dir, git)) ?? (await commitOf(`origin/${ref}`, dir, git))
  if (!commit) throw usageError(`${withoutPassword(location)} has no commit "${ref}".`)
  return { commit, tip: await withSubmodules(dir, commit, { url: location }, options), subfolder: '' }
}

/** The folder's history, if it has one, and on top of it a commit with whatever is not committed. */
async function copyFolder(folder: string, dir: string, options: MirrorOptions): Promise<Contents & { tip: string }> {
  const { git, userHome } = options
  const found = await git.ask(
    folder,
    ['rev-parse', '--show-toplevel', '--show-prefix', '--git-path', 'info/exclude'],
    AS_USER,
  )
  const [root, prefix = '', excludes = ''] = found?.split('\n') ?? []
  const isPart =
    root &&
    !isInside(root, userHome) &&
    (!prefix || (await git.ask(folder, ['check-ignore', '.'], AS_USER)) === undefined)
  const top = isPart ? root : folder
  if (isInside(top, userHome)) {
    throw usageError(
      `${top} holds your whole home folder, which is too much to copy for each task. Name a project in "cwd" or "repo".`,
    )
  }
  const head = isPart ? await commitOf('HEAD', top, git) : undefined
  const fetched = head && (await fetchLocal(top, head, dir, git))
  const parent = fetched && (await withSubmodules(dir, fetched, { folder: top }, options))
  const env = { GIT_DIR: dir, GIT_WORK_TREE: top }
  // Git runs without the user's settings, but what they ignore, such as a `.env`, must not be committed and sent to workers.
  const lists = [await git.userExcludesFile(top, userHome), ...(isPart ? [resolve(folder, excludes)] : [])]
  const patterns = lists.flatMap((file) => (statOf(file)?.isFile() ? [readFileSync(file, 'utf8')] : []))
  writeFileSync(join(dir, 'excludes'), patterns.join('\n'))
  const settings = ['-c', `core.excludesFile=${join(dir, 'excludes')}`]
  const run = (...args: string[]): Promise<string> => git.text(top, [...settings, ...args], { env })
  if (parent) await run('read-tree', parent)
  await git.addAll(top, settings, env)
  const tree = await run('write-tree')
  const isClean = parent && tree === (await run('rev-parse', `${parent}^{tree}`))
  const tip = isClean
    ? parent
    : await run('commit-tree', tree, ...(parent ? ['-p', parent] : []), '-m', 'The folder as the batch found it')
  const listed = await run('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory')
  const paths = listed.split('\0').filter((path) => path && !isInsideOutput(join(top, path)))
  const all = new Set(paths)
  const outermost = paths.filter((path) => !all.has(`${dirname(path)}/`))
  return { commit: isClean ? fetched : tip, tip, subfolder: isPart ? prefix : '', ignored: { top, paths: outermost } }
}

/** Fetches a commit with its past and nothing later, so that an agent cannot look up how the work was done. */
async function fetchLocal(location: string, commit: string, dir: string, git: Git): Promise<string> {
  const from = await git.text(location, ['rev-parse', '--absolute-git-dir'], AS_USER)
  await git.text(
    dir,
    ['--git-dir=.', 'fetch', '--quiet', '--update-shallow', '--', from, `${commit}:refs/wanted`],
    AS_USER,
  )
  if (!existsSync(join(dir, 'shallow'))) return commit
  // A shallow history can be neither shared with a checkout nor bundled for a worker, so its files start a new one.
  const root = await git.text(dir, ['commit-tree', `${commit}^{tree}`, '-m', `The files of ${commit}`])
  const refs = await git.text(dir, ['for-each-ref', '--format=delete %(refname)'])
  await git.text(dir, ['update-ref', '--stdin'], { input: Buffer.from(`${refs}\n`) })
  rmSync(join(dir, 'shallow'))
  return root
}

function commitOf(ref: string, dir: string, git: Git): Promise<string | undefined> {
  return git.ask(dir, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`], AS_USER)
}

function withoutPassword(location: string): string {
  return location.replace(/\/\/[^/]*@/, '//')
}
