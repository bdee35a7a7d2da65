// In a mirror, the files of submodules are ordinary files. They then reach workers, and diffs, like any others.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { errorMessage, usageError } from '@dsh-keel/dsh-common'
import { authorityOf, parseHostPattern, type Destination } from '@dsh-keel/dsh-network/hosts'
import type { Git } from './git.ts'

/** Where to look for the submodules of a repository. */
export interface Origin {
  /** Its checkout on this machine. */
  readonly folder?: string | undefined
  /** Its address. Without one, the submodules are taken as they are in `folder`, and nothing is downloaded. */
  readonly url?: string | undefined
}

export interface SubmoduleOptions {
  readonly git: Git
  /** As `--allow-host` gives them. */
  readonly allowHosts: readonly string[]
}

interface Submodule {
  readonly path: string
  readonly commit: string
}

const AS_USER = { asUser: true }
/** The second part has git refuse what it refuses for any submodule, such as a path on this machine. */
const AS_SUBMODULE = { ...AS_USER, env: { GIT_PROTOCOL_FROM_USER: '0' } }
/** Keeps the bytes of a file's name, whatever its encoding. */
const RAW = 'latin1'
const SUBMODULE_ENTRY = /^160000 commit (\w+)\t(.*)$/s
const USUAL_PORTS: Readonly<Record<string, number>> = { http: 80, https: 443, git: 9418, ssh: 22 }

/** A commit on top of `commit` that has the files of its submodules, or `commit` itself if it has none. */
export async function withSubmodules(
  dir: string,
  commit: string,
  origin: Origin,
  options: SubmoduleOptions,
): Promise<string> {
  const { git } = options
  let isChanged = false

  /** The lines of `git ls-tree -r`, with each submodule's own in its place. */
  async function entriesOf(commit: string, origin: Origin): Promise<string[]> {
    const listed = await git.bytes(dir, ['ls-tree', '-r', '-z', commit])
    const entries: string[] = []
    for (const entry of listed.toString(RAW).split('\0').filter(Boolean)) {
      const [, pinned, rawPath] = SUBMODULE_ENTRY.exec(entry) ?? []
      const submodule = pinned && { path: Buffer.from(rawPath!, RAW).toString(), commit: pinned }
      const fetched = submodule && (await fetchSubmodule(dir, commit, submodule, origin, options))
      if (!fetched) entries.push(entry)
      else {
        isChanged = true
        for (const inner of await entriesOf(fetched.commit, fetched))
          entries.push(inner.replace('\t', () => `\t${rawPath}/`))
      }
    }
    return entries
  }

  const entries = await entriesOf(commit, origin)
  if (!isChanged) return commit
  const env = { GIT_INDEX_FILE: join(dir, 'submodules.index') }
  const input = Buffer.from(`${entries.join('\0')}\0`, RAW)
  await git.text(dir, ['update-index', '-z', '--index-info'], { env, input })
  const tree = await git.text(dir, ['write-tree'], { env })
  rmSync(env.GIT_INDEX_FILE)
  return git.text(dir, ['commit-tree', tree, '-p', commit, '-m', 'The files of the submodules'])
}

/** Brings a submodule of the commit `parent` into the mirror. Resolves to nothing for one that is meant to be empty. */
async function fetchSubmodule(
  dir: string,
  parent: string,
  { path, commit }: Submodule,
  origin: Origin,
  { git, allowHosts }: SubmoduleOptions,
): Promise<(Origin & { commit: string }) | undefined> {
  const fetch = (from: string, wanted: string): string[] => ['--git-dir=.', 'fetch', '--quiet', '--', from, wanted]
  const folder = origin.folder && existsSync(join(origin.folder, path, '.git')) ? join(origin.folder, path) : undefined
  const wanted = origin.url ? commit : 'HEAD'
  const found = folder && (await git.ask(folder, ['rev-parse', '--verify', '--quiet', `${wanted}^{commit}`], AS_USER))
  const named = origin.url && (await urlOf(dir, parent, path, git))
  const url = named && resolveUrl(named, origin.url!)
  if (found) {
    await git.text(dir, fetch(folder, found), AS_USER)
    return { commit: found, folder, url }
  }
  if (!url) return undefined

  // The address comes from the repository, and is asked with the user's credentials.
  const server = serverOf(url)
  const isAllowed =
    server?.host === serverOf(origin.url!)?.host ||
    (server && allowHosts.some((pattern) => parseHostPattern(pattern)(server)))
  const orElse = 'give a checkout of the repository as "cwd"'
  if (!isAllowed) {
    const fix = server ? `Pass --allow-host ${authorityOf(server)}, or ${orElse}` : `To use it, ${orElse}`
    throw usageError(`The submodule ${path} is not on the host of its repository. ${fix}.`)
  }
  await git.text(dir, fetch(url, commit), AS_SUBMODULE).catch((error) => {
    throw usageError(`The submodule ${path} could not be fetched (${errorMessage(error)}). To do without, ${orElse}.`)
  })
  return { commit, folder, url }
}

/** What `.gitmodules` gives for a path, unless it says that the submodule is not to be fetched. */
async function urlOf(dir: string, commit: string, path: string, git: Git): Promise<string | undefined> {
  const listed = await git.ask(dir, ['config', '-z', '--list', `--blob=${commit}:.gitmodules`])
  const settings = new Map(listed?.split('\0').map((setting) => setting.split('\n') as [string, string]))
  const [key] = [...settings].find(([key, value]) => key.endsWith('.path') && value === path) ?? []
  const setting = (name: string): string | undefined => key && settings.get(key.replace(/path$/, name))
  return setting('update') === 'none' ? undefined : setting('url')
}

/** As git does it: `../x` is beside the repository at `base`, and `./x` is below it. */
function resolveUrl(url: string, base: string): string {
  const [step, rest] = /^(\.\.?)\/(.*)/.exec(url)?.slice(1) ?? []
  if (rest === undefined) return url
  const folder = base.replace(/\/+$/, '')
  const next = step === '.' ? `${folder}/` : folder.replace(/[^/:]*$/, '')
  return /^\.\.?\//.test(rest) ? resolveUrl(rest, next) : next + rest
}

/** Undefined for a path, and for an address so odd that git might read another host from it. */
function serverOf(url: string): Destination | undefined {
  const form = url.includes('://')
    ? /^(?<scheme>\w+):\/\/(?:[\w.+%~:-]+@)?(?<host>[\w.-]+)(?::(?<port>\d+))?\//
    : /^(?:[\w.+-]+@)?(?<host>[\w.-]+):(?!:)/
  const { scheme = 'ssh', host, port } = form.exec(url)?.groups ?? {}
  return host ? { host: host.toLowerCase(), port: Number(port ?? USUAL_PORTS[scheme]) } : undefined
}
