// Where a submodule is fetched from, and whether it may be.
import { usageError } from '@dsh-keel/dsh-common'
import { authorityOf, parseHostPattern, type Destination } from '@dsh-keel/dsh-network/hosts'
import type { Store } from './store.ts'

const USUAL_PORTS: Readonly<Record<string, number>> = { http: 80, https: 443, git: 9418, ssh: 22 }

/** The addresses in a commit's `.gitmodules`, by path. One that git too would leave empty has none. */
export async function submoduleUrls(
  { git, dir }: Store,
  commit: string,
  parentUrl: string,
): Promise<Map<string, string | undefined>> {
  const listed = await git.ask(dir, ['config', '-z', '--list', `--blob=${commit}:.gitmodules`])
  const settings = new Map(listed?.split('\0').map((setting) => setting.split('\n') as [string, string]))
  const urls = new Map<string, string | undefined>()
  for (const [key, path] of settings) {
    if (!key.endsWith('.path') || urls.has(path)) continue
    const [url, update] = ['url', 'update'].map((name) => settings.get(key.replace(/path$/, name)))
    urls.set(path, url && update !== 'none' ? resolveUrl(url, parentUrl) : undefined)
  }
  return urls
}

/** The address comes from the repository, and is asked with the user's credentials, so another host must be allowed. */
export function checkHost(path: string, url: string, parentUrl: string, allowHosts: readonly string[]): void {
  const server = serverOf(url)
  if (server?.host === serverOf(parentUrl)?.host) return
  if (server && allowHosts.some((pattern) => parseHostPattern(pattern)(server))) return
  const fix = server ? `Pass --allow-host ${authorityOf(server)}, or give` : 'Give'
  throw usageError(`The submodule ${path} is not on the host of its repository. ${fix} a checkout as "cwd".`)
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
