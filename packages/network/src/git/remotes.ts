/** A repository on a server that is reached over SSH. */
export interface SshRemote {
  /** `host` or `user@host`. */
  readonly login: string
  readonly port?: string | undefined
  readonly path: string
}

// These go on the command line of ssh, and the path also goes to the server's shell.
const LOGIN = /^(?:\w[\w.+-]*@)?(?:\w[\w.-]*|[\da-f]*:[\da-f:]+)$/i
const PATH = /^(?!-)[\p{L}\p{N}_.~/@+%=, -]+$/u

/** The one spelling of an SSH remote. Undefined if a part of it holds characters that it must not. */
export function sshRemoteUrl({ login, port, path }: SshRemote): string | undefined {
  if (!LOGIN.test(login) || !PATH.test(path) || (port !== undefined && !/^\d{1,5}$/.test(port))) return undefined
  const server = login.replace(/[^@]*:[^@]*$/, '[$&]')
  if (port === undefined) return `${server}:${path}`
  // An ssh:// URL has no spelling for a relative path.
  return /^[/~]/.test(path) ? `ssh://${server}:${port}${path.replace(/^~/, '/~')}` : `[${login}:${port}]:${path}`
}

/** The one spelling of a remote's URL, without any password. Undefined unless it is HTTP, HTTPS or SSH. */
export function parseRemote(text: string): string | undefined {
  if (/^https?:\/\//i.test(text)) {
    const url = URL.parse(text)
    return url ? url.origin + url.pathname.replace(/\/+$/, '') : undefined
  }
  const form = text.includes('://')
    ? /^(?:git\+)?ssh:\/\/(?<login>[^/]+?)(?::(?<port>\d+))?(?:\/(?=~))?(?<path>(?:\/|(?<=\/)~).*)$/
    : text.startsWith('[') && /^\[[^:]+:\d+\]/.test(text)
      ? /^\[(?<login>[^:]+):(?<port>\d+)\]:(?<path>.+)$/
      : /^(?<login>(?:[^@:/]+@)?(?:\[.+\]|[^:/]+)):(?<path>.+)$/
  const { login, port, path } = form.exec(text)?.groups ?? {}
  return login && path ? sshRemoteUrl({ login: login.replace(/[[\]]/g, ''), port, path }) : undefined
}

/** Servers take `repo` and `repo.git` for the same repository. */
export function isSameRemote(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => parseRemote(text)?.replace(/(?:\.git)?\/*$/, ''))
  return first !== undefined && first === second
}
