// Copies a task's `repo` into a mirror, at its `ref`, with the submodules of that commit.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { errorMessage, usageError } from '@dsh-keel/dsh-common'
import type { Git } from '../git.ts'
import type { Source } from '../tasks.ts'
import { AS_USER, type Store, type Submodule } from './store.ts'
import { checkHost, submoduleUrls } from './submodule-address.ts'

export interface RepositoryCopy {
  readonly commit: string
  /** The mirror's commit with the same files. It is another if a history had to be cut off. */
  readonly tip: string
  readonly subfolder: string
}

/** Where a repository came from, and so where its submodules are looked for. */
interface Origin {
  /** Its checkout on this machine. */
  readonly folder?: string | undefined
  readonly url: string
}

const MAY_BE_COMMIT = /^[\da-f]{4,64}$/i
const ALL_REFS = ['+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*']
/** With this, git refuses what it refuses for any submodule, such as a path on this machine. */
const AS_SUBMODULE = { ...AS_USER, env: { GIT_PROTOCOL_FROM_USER: '0' } }

/** Throws unless the repository answers and has the ref. Whether it has a commit shows only when it is fetched. */
export async function checkRemote({ location, ref = 'HEAD' }: Source, git: Git): Promise<void> {
  const listed = await git.text('/', ['ls-remote', '--', location, ref], AS_USER)
  if (!listed && !MAY_BE_COMMIT.test(ref))
    throw usageError(`${withoutPassword(location)} has no branch or tag "${ref}".`)
}

export async function copyRepository(
  { kind, location, ref = 'HEAD' }: Source,
  store: Store,
  allowHosts: readonly string[],
): Promise<RepositoryCopy> {
  const { git } = store
  if (kind !== 'local') {
    const commit = await fetchRef(location, ref, store)
    return { commit, tip: await complete(commit, { url: location }, store, allowHosts), subfolder: '' }
  }
  const subfolder = await git.text(location, ['rev-parse', '--show-prefix'], AS_USER)
  const commit = await store.commitOf(ref, location)
  if (!commit) throw usageError(`${location} has no branch, tag or commit "${ref}".`)
  if (!(await store.fetchLocal(location, commit)))
    throw usageError(`${location} is a partial clone. Give it as "cwd", or give its URL as "repo".`)
  const origin = {
    folder: await git.ask(location, ['rev-parse', '--show-toplevel'], AS_USER),
    url: (await git.ask(location, ['ls-remote', '--get-url'], AS_USER)) ?? location,
  }
  return { commit, tip: await complete(commit, origin, store, allowHosts), subfolder }
}

async function fetchRef(location: string, ref: string, store: Store): Promise<string> {
  // A server is asked for a commit by its whole name, so a short one has to be looked up among all that it has.
  const isShort = MAY_BE_COMMIT.test(ref) && ref.length < 40
  const wanted = isShort ? ALL_REFS : [`${ref}:refs/wanted`]
  const args = ['--git-dir=.', 'fetch', '--quiet', '--update-shallow', '--', location, ...wanted]
  await store.git.text(store.dir, args, AS_USER)
  const commit = (await store.commitOf(isShort ? ref : 'refs/wanted')) ?? (await store.commitOf(`origin/${ref}`))
  if (!commit) throw usageError(`${withoutPassword(location)} has no commit "${ref}".`)
  return commit
}

/** Adds the submodules of a commit that has been fetched. Resolves to the commit that checkouts are to get. */
async function complete(commit: string, origin: Origin, store: Store, allowHosts: readonly string[]): Promise<string> {
  const whole = await store.withWholeHistory(commit)
  const submodules = await store.submodulesOf(commit)
  if (submodules.length === 0) return whole
  const urls = await submoduleUrls(store, commit, origin.url)
  const replaced: Submodule[] = []
  for (const submodule of submodules) {
    const url = urls.get(submodule.path)
    if (!url) continue
    const folder = origin.folder && join(origin.folder, submodule.path)
    const isHere = folder && existsSync(join(folder, '.git')) && (await store.commitOf(submodule.commit, folder))
    if (!isHere || !(await store.fetchLocal(folder, submodule.commit))) {
      checkHost(submodule.path, url, origin.url, allowHosts)
      await download(submodule, url, store)
    }
    const tip = await complete(submodule.commit, { folder, url }, store, allowHosts)
    await store.keepSubmodule(tip)
    if (tip !== submodule.commit) replaced.push({ path: submodule.path, commit: tip })
  }
  if (replaced.length === 0) return whole
  await store.git.text(store.dir, ['read-tree', whole], { env: store.newIndex() })
  return store.commitIndex(replaced, whole)
}

async function download({ path, commit }: Submodule, url: string, store: Store): Promise<void> {
  const failure = (reason: string): Error =>
    usageError(`The submodule ${path} could not be fetched (${reason}). To do without, give a checkout as "cwd".`)
  await store
    .fetch(url, [commit], AS_SUBMODULE)
    // An older server gives only what its branches and tags lead to.
    .catch(() => store.fetch(url, ['+refs/*:refs/of-submodule/*'], AS_SUBMODULE))
    .catch((error) => Promise.reject(failure(errorMessage(error))))
  if (!(await store.commitOf(commit))) throw failure(`${withoutPassword(url)} has no commit ${commit}`)
}

function withoutPassword(location: string): string {
  return location.replace(/\/\/[^/]*@/, '//')
}
