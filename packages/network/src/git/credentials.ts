// Reads what the user's own git would use for an HTTP remote. None of it is passed into the sandbox.
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { unescape } from 'node:querystring'
import { readSmallFile } from '@dsh-keel/dsh-sandbox/paths'
import { basicLogin, type RequestOptions } from '../route.ts'
import type { HostGit } from './host-git.ts'

/** Git trusts the system's authorities, among them a company's own, while Node comes with a list of its own. */
const SYSTEM_AUTHORITIES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt']

export interface HttpSettings {
  /** Which servers to trust. */
  readonly trust: NonNullable<RequestOptions['tls']>
  /** A client certificate, which is a credential. */
  readonly identity: NonNullable<RequestOptions['tls']>
  /** The value of `http.extraHeader`, which is often a credential. */
  readonly headers: Record<string, string>
}

/** The user's `http.*` settings for a remote. */
export async function httpSettingsFor(git: HostGit, remote: string): Promise<HttpSettings> {
  const listed = (await git.run('git', ['config', '--get-urlmatch', 'http', remote])) ?? ''
  const setting = (name: string): string | undefined => new RegExp(`^http\\.${name} (.+)$`, 'm').exec(listed)?.[1]
  const read = async (path: string | undefined): Promise<Buffer | undefined> =>
    path ? readFile(path.replace(/^~(?=\/)/, () => git.places.userHome)) : undefined
  const { env } = git.options
  // A CI checkout keeps its token as a header in the repository's own settings.
  const extraHeader = await git.inWorkspace('config', '--get-urlmatch', 'http.extraHeader', remote)
  const [, header, value = ''] = /^([\w-]+):\s*(.*)$/.exec(extraHeader.trim()) ?? []
  const authorities =
    env.GIT_SSL_CAINFO || setting('sslcainfo') || env.SSL_CERT_FILE || SYSTEM_AUTHORITIES.find(existsSync)
  const cert = await read(env.GIT_SSL_CERT || setting('sslcert'))
  return {
    trust: {
      ca: await read(authorities),
      rejectUnauthorized: !env.GIT_SSL_NO_VERIFY && !/^(?:false|no|off|0)$/i.test(setting('sslverify') ?? ''),
    },
    identity: { cert, key: (await read(env.GIT_SSL_KEY || setting('sslkey'))) ?? cert },
    headers: header ? { [header.toLowerCase()]: value } : {},
  }
}

/** The `Authorization` header for a remote, from its URL in the repository's settings, `~/.netrc` or the user's credential helpers. */
export async function loginFor(
  git: HostGit,
  remote: string,
  user: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const written = (await git.projectUrls(remote)).map((text) => new URL(text)).find(({ username }) => username)
  if (written?.password) return basicLogin(unescape(written.username), unescape(written.password))

  const url = new URL(remote)
  const netrc = readSmallFile(join(git.places.userHome, '.netrc')) ?? ''
  const entry = netrc.split(/(?:^|\s)(?=machine\s|default\s)/).find((text) => text.split(/\s+/)[1] === url.hostname)
  const field = (name: string): string | undefined => new RegExp(`\\s${name}\\s+(\\S+)`).exec(entry ?? '')?.[1]
  const netrcPassword = field('password')
  if (netrcPassword !== undefined) return basicLogin(field('login') ?? unescape(user), netrcPassword)

  url.username = user || (written?.username ?? '')
  const filled = (await git.run('git', ['credential', 'fill'], `url=${url.href}\n\n`, signal)) ?? ''
  const [name, password] = ['username', 'password'].map((key) => new RegExp(`^${key}=(.*)$`, 'm').exec(filled)?.[1])
  return password === undefined ? undefined : basicLogin(name ?? '', password)
}
