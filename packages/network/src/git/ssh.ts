import { once } from 'node:events'
import { spawnProcess } from '@dsh-keel/dsh-subprocess/process'
import { NetworkRefusedError } from '../access.ts'
import type { GitExchange, HostGit } from './host-git.ts'
import { sshRemoteUrl } from './remotes.ts'

/** Nobody can type a passphrase or accept a host key here, and nothing of this machine is forwarded to the server. */
const SSH_OPTIONS = [
  'BatchMode=yes',
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'SendEnv=GIT_PROTOCOL',
]
const MAX_STDERR_BYTES = 2000

/** Runs one of git's services on an allowed remote. The request is its input, and the response its output. */
export async function serveSsh(exchange: GitExchange, query: URLSearchParams): Promise<void> {
  const { request, response, access, git, signal } = exchange
  const [login, port] = [query.get('login') ?? '', query.get('port') ?? undefined]
  const [, service, path = ''] =
    /^(git-(?:upload-pack|receive-pack|upload-archive)) '(.+)'$/.exec(query.get('command') ?? '') ?? []
  const remote = sshRemoteUrl({ login, port, path })
  if (!remote)
    throw new NetworkRefusedError('SSH carries only fetches and pushes of git, for a repository with a plain path.')
  await access.requireRemote(remote)

  const shellCommand = await sshCommandOf(git)
  const target = ['-T', ...SSH_OPTIONS.flatMap((option) => ['-o', option]), ...(port ? ['-p', port] : []), login]
  const argv = (...args: string[]): string[] => ['-c', `exec ${shellCommand} "$@"`, 'ssh', ...args]

  // The user's SSH settings may give the host another name. Through a jump host, the name is resolved elsewhere.
  const settings = (await git.run('sh', argv('-G', ...target), '', signal)) ?? ''
  const setting = (name: string): string | undefined => new RegExp(`^${name} (.+)$`, 'm').exec(settings)?.[1]
  if (!setting('proxyjump') && !setting('proxycommand')) {
    const host = setting('hostname') ?? login.replace(/^.*@/, '')
    await access.routeUnasked({ host: host.toLowerCase(), port: Number(setting('port') ?? port ?? 22) }, 'direct')
  }

  const env = { ...git.options.env, GIT_PROTOCOL: /^version=\d$/.exec(query.get('protocol') ?? '')?.[0] }
  const ssh = spawnProcess({
    argv: ['sh', ...argv(...target, `${service} '${path}'`)],
    cwd: git.options.cwd,
    stdio: { stdin: 'pipe', stdout: 'pipe', stderr: { maxBytes: MAX_STDERR_BYTES } },
    env,
    signal,
  })
  response.writeHead(200).flushHeaders()
  request.pipe(ssh.stdin!)
  ssh.stdout!.pipe(response, { end: false })
  const [{ exitCode: code }] = await Promise.all([ssh.done, once(ssh.stdout!, 'close', { signal })])
  const stderr = ssh.collected.stderr!.readFrom(0).text
  response.addTrailers({ 'exit-code': String(code ?? 255), stderr: Buffer.from(stderr).toString('base64') })
  response.end()
}

/** The command that the user's own git would run. */
async function sshCommandOf(git: HostGit): Promise<string> {
  const { GIT_SSH_COMMAND, GIT_SSH } = git.options.env
  const configured = GIT_SSH_COMMAND || (await git.run('git', ['config', '--get', 'core.sshCommand']))?.trim()
  return configured || (GIT_SSH ? '"$GIT_SSH"' : 'ssh')
}
