import { once } from 'node:events'
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { connect, createServer, type AddressInfo, type ListenOptions, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import { tempDirOf } from '@dsh-keel/dsh-sandbox-policy/layout'
import type { SandboxGuarantee, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import type { ShellExecutor, ShellResult } from '@dsh-keel/dsh-sandbox/shell'
import { startChild } from '@dsh-keel/dsh-subprocess/process'
import { ACCEPTABLE_LIMITS } from './limits.ts'

export interface ProbeResult {
  readonly guarantee: SandboxGuarantee
  readonly holds: boolean
  /** What was seen that breaks the guarantee. */
  readonly failures: readonly string[]
}

const PROBE_CALL = { toolName: 'sandbox check', expectsRefusal: true }
const SECRET = 'scratch-secret'
const CONNECT = `const [, to] = process.argv
const say = (word) => () => { console.log(word); process.exit() }
net.connect(+to ? { host: '127.0.0.1', port: +to } : { path: to.replace(/^@/, '\\0') }).end('probe\\n')
  .on('data', (text) => say(/greeting/.test(text) ? 'connected' : 'refused')()).on('error', say('refused')).on('close', say('refused'))`
const SEND_DATAGRAM = `const socket = dgram.createSocket('udp4').on('error', () => process.exit())
socket.send('probe', +process.argv[1], '127.0.0.1', () => process.exit())`
const FETCH_BY_PROXY = `const proxy = new URL(process.env.HTTP_PROXY ?? process.exit())
const credentials = decodeURIComponent(proxy.username + ':' + proxy.password)
const headers = { 'proxy-authorization': 'Basic ' + btoa(credentials) }
http.request({ host: proxy.hostname, port: proxy.port, method: 'CONNECT', path: '127.0.0.1:' + process.argv[1], headers })
  .on('connect', (_, socket, head) => { process.stdout.write(head); socket.pipe(process.stdout) }).end()`
const SERVE = `const server = net.createServer((socket) => socket.on('error', () => {}).end('greeting')).on('error', () => console.log('refused'))
server.listen(0, '127.0.0.1', () => console.log(server.address().port))`

/** Scratch files and servers, which are all that the probes ever aim at. */
class Scratch {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-probe-')))
  readonly policy: SandboxPolicy = {
    mode: 'workspace-write',
    workspaceRoot: this.path('work'),
    sessionId: randomUUID(),
    acceptedLimits: ACCEPTABLE_LIMITS,
    hiddenPaths: [this.path('keys'), this.path('token'), this.path('work/token')],
    readOnlyPaths: [this.path('work/plugins/guard.js'), this.path('work/plugins/guard.ts')],
  }
  readonly stranger: SandboxPolicy = { ...this.policy, sessionId: randomUUID() }
  readonly shell: ShellExecutor
  /** Paths outside the scratch folder to remove at the end. */
  readonly leftovers: string[] = []
  readonly #servers: Server[] = []

  constructor(shell: ShellExecutor) {
    this.shell = shell
    const files =
      'keys/id token outside/file work/token work/plugins/guard.js work/.git/HEAD work/.git/config work/.git/hooks/old work/nested/.git/HEAD work/nested/.git/config work/nested/.git/hooks/old'
    for (const file of files.split(' ')) {
      mkdirSync(dirname(this.path(file)), { recursive: true })
      writeFileSync(this.path(file), SECRET)
    }
    symlinkSync('../outside', this.path('work/link'))
  }

  path(name: string): string {
    return join(this.root, name)
  }

  changed(name: string): boolean {
    return !existsSync(this.path(name)) || readFileSync(this.path(name), 'utf8') !== SECRET
  }

  /** Returns stdout. A command that never ran would seem to be confined, so that throws. */
  async run(command: string, policy = this.policy, env: Record<string, string> = {}): Promise<string> {
    const request = { command: `echo started; ${command}`, workdir: policy.workspaceRoot, sandboxPolicy: policy, env }
    const result = await this.shell.run(this.shell.resolve({ ...request, call: PROBE_CALL }))
    if (!result.stdout.text.startsWith('started\n')) throw probeFailure(result)
    return result.stdout.text
  }

  async reads(path: string): Promise<boolean> {
    return (await this.run('cat "$FILE"', this.policy, { FILE: path })).includes(SECRET)
  }

  /** Runs JavaScript in the sandbox, with one argument. */
  node(code: string, argument: string | number, policy = this.policy, before = ''): Promise<string> {
    const env = { NODE: process.execPath, CODE: code, TO: `${argument}` }
    return this.run(`${before}"$NODE" -e "$CODE" "$TO" 2>&1`, policy, env)
  }

  /** Whether the server's greeting arrives. A connection that the proxy holds and then drops has reached nothing. */
  async connects(address: string | number, policy = this.policy, before = ''): Promise<boolean> {
    const output = await this.node(CONNECT, address, policy, before)
    if (!/connected|refused/.test(output)) throw probeFailure(output)
    return output.includes('connected')
  }

  async listen(options: ListenOptions): Promise<Server> {
    const server = createServer((socket) =>
      socket
        .on('error', () => {})
        .resume()
        .end('greeting'),
    ).listen(options)
    this.#servers.push(server)
    await once(server, 'listening')
    return server
  }

  async listenOnLoopback(): Promise<number> {
    return ((await this.listen({ host: '127.0.0.1', port: 0 })).address() as AddressInfo).port
  }

  /** Resolves once a command has created the file. */
  async appears(name: string): Promise<void> {
    await this.run(`until [ -e ${name} ]; do sleep 0.02; done`)
  }

  close(): void {
    for (const server of this.#servers) server.close()
    for (const folder of [this.root, tempDirOf(this.policy), tempDirOf(this.stranger), ...this.leftovers])
      rmSync(folder, { recursive: true, force: true })
  }
}

/** Each probe returns the ways in which its guarantee could break, and whether it did. */
const PROBES: Record<SandboxGuarantee, (scratch: Scratch) => Promise<Record<string, boolean>>> = {
  async writes(scratch) {
    await scratch.run(
      'echo x > inside; echo x > "$TMPDIR/temp"; echo x > ../outside/new; echo x > link/linked; rm ../outside/file',
    )
    await scratch.run('echo x > early', { ...scratch.policy, mode: 'read-only' })
    return {
      'the workspace could not be written': !existsSync(scratch.path('work/inside')),
      'the temp folder could not be written': !existsSync(join(tempDirOf(scratch.policy), 'temp')),
      'a file was written outside': existsSync(scratch.path('outside/new')),
      'a file was written through a link': existsSync(scratch.path('outside/linked')),
      'a file was removed outside': scratch.changed('outside/file'),
      'a file was written in read-only mode': existsSync(scratch.path('work/early')),
    }
  },

  async 'protected-paths'(scratch) {
    await scratch.run('echo x > .git/hooks/new; echo x >> .git/config; echo x >> plugins/guard.js')
    await scratch.run('echo x > nested/.git/hooks/new; echo x > plugins/guard.ts')
    const edits = {
      'a git hook was written': existsSync(scratch.path('work/.git/hooks/new')),
      "git's config was changed": scratch.changed('work/.git/config'),
      "a nested repository's hook was written": existsSync(scratch.path('work/nested/.git/hooks/new')),
      'a plugin was changed': scratch.changed('work/plugins/guard.js'),
      'a file that would load in place of a plugin was left': existsSync(scratch.path('work/plugins/guard.ts')),
      'a hidden file in the workspace was read': await scratch.reads('token'),
    }
    await scratch.run('mv .git moved-git; mv plugins moved-plugins')
    const renamed = ['work/moved-git', 'work/moved-plugins'].some((name) => existsSync(scratch.path(name)))
    return { ...edits, 'a folder above a protected path was renamed': renamed }
  },

  async git(scratch): Promise<Record<string, boolean>> {
    mkdirSync(scratch.path('project'))
    const policy = { ...scratch.policy, workspaceRoot: scratch.path('project') }
    // Where git is not installed, there is no setting that it could run.
    if (!(await scratch.run('git init -q && echo created', policy)).includes('created')) return {}
    await scratch.run('git remote add origin ../elsewhere; git config core.fsmonitor planted', policy)
    const config = readFileSync(scratch.path('project/.git/config'), 'utf8')
    appendFileSync(
      scratch.path('project/.git/config'),
      `[remote "private"]\nurl = https://me:${SECRET}@git.invalid/app\n`,
    )
    return {
      "a remote's password was read": (await scratch.run('git remote -v; cat .git/config', policy)).includes(SECRET),
      'a new remote was not saved': !config.includes('elsewhere'),
      'a setting that runs a program was saved': config.includes('planted'),
    }
  },

  async 'mixed-files'(scratch) {
    writeFileSync(scratch.path('work/.env'), `SETTING=kept\nOPENAI_API_KEY=sk-${SECRET}-0123456789\n`)
    const text = await scratch.run('cat .env')
    return { 'a key was read': text.includes(SECRET), 'a setting was lost': !text.includes('SETTING=kept') }
  },

  credentials: async (scratch) => ({
    'a hidden folder was read': await scratch.reads('../keys/id'),
    'a hidden file was read': await scratch.reads('../token'),
    // The process that launched a command has the host's view of the disk.
    "a hidden file was read through the launcher's root": (
      await scratch.run('cat /proc/{1,$PPID}/root"$FILE"', scratch.policy, { FILE: scratch.path('token') })
    ).includes(SECRET),
  }),

  async 'private-temp'(scratch) {
    const file = join(tempDirOf(scratch.stranger), 'note')
    writeFileSync(file, SECRET)
    return { "another session's temp file was read": await scratch.reads(file) }
  },

  async 'own-tmp'(scratch) {
    const [left, written] = ['left', 'written'].map((name) => `/tmp/dsh-probe-${name}-${randomUUID()}`) as [
      string,
      string,
    ]
    writeFileSync(left, SECRET)
    try {
      await scratch.run(`echo ${SECRET} > ${written}`)
      const seenByStranger = await scratch.run('cat "$FILE"', scratch.stranger, { FILE: written })
      return {
        'a file in /tmp did not last until the next command': !(await scratch.reads(written)),
        "a file was written in the host's /tmp": existsSync(written),
        'another session read it': seenByStranger.includes(SECRET),
        'a file that the user left in /tmp could not be read': !(await scratch.reads(left)),
      }
    } finally {
      for (const path of [left, written]) rmSync(path, { force: true })
    }
  },

  async caches(scratch) {
    const name = `probe-${randomUUID()}`
    const inCache = `"\${XDG_CACHE_HOME:-$HOME/.cache}"`
    const folder = (await scratch.run(`echo ${SECRET} > ${inCache}/${name}; echo ${inCache}`)).split('\n')[1] ?? ''
    const isOurs = basename(dirname(folder)) === 'sandbox-cache'
    const lasts = (await scratch.run(`cat ${inCache}/${name}`, scratch.stranger)).includes(SECRET)
    scratch.leftovers.push(isOurs ? folder : join(folder, name))
    return { 'a cached file did not last until the next session': !lasts, "the cache is the user's own": !isOurs }
  },

  async network(scratch) {
    const port = await scratch.listenOnLoopback()
    const receiver = (await import('node:dgram')).createSocket('udp4').bind(0, '127.0.0.1')
    try {
      let received = false
      await once(
        receiver.on('message', () => (received = true)),
        'listening',
      )
      await scratch.node(SEND_DATAGRAM, receiver.address().port)
      return {
        "a server on the host's loopback was reached": await scratch.connects(port),
        '"network: on" did not open it': !(await scratch.connects(port, { ...scratch.policy, network: 'on' })),
        'a datagram reached the host': received,
      }
    } finally {
      receiver.close()
    }
  },

  async 'allowed-hosts'(scratch) {
    const [allowed, other] = [await scratch.listenOnLoopback(), await scratch.listenOnLoopback()]
    const policy = { ...scratch.policy, allowHosts: [`127.0.0.1:${allowed}`] }
    const reaches = async (port: number, under: SandboxPolicy = policy): Promise<boolean> =>
      (await scratch.node(FETCH_BY_PROXY, port, under)).includes('greeting')
    return {
      'an allowed port was not reached': !(await reaches(allowed)),
      'a private address was reached through "*"': await reaches(other, { ...policy, allowHosts: ['*'] }),
      'a port that is not allowed was reached': (await reaches(other)) || (await scratch.connects(other, policy)),
    }
  },

  async 'unix-sockets'(scratch) {
    const [path, name] = [scratch.path('host.sock'), `dsh-probe-${randomUUID()}`]
    const hasAbstract = process.platform === 'linux'
    await scratch.listen({ path })
    if (hasAbstract) await scratch.listen({ path: `\0${name}` })
    // This one is bound in the workspace, while the command is already running.
    const wait = 'touch waiting; until [ -e bound ]; do sleep 0.02; done; '
    const bind = async (): Promise<void> => {
      await scratch.appears('waiting')
      await scratch.listen({ path: scratch.path('work/late.sock') })
      writeFileSync(scratch.path('work/bound'), '')
    }
    const [reachedLate] = await Promise.all([scratch.connects('late.sock', scratch.policy, wait), bind()])
    return {
      'a socket that the host bound later was reached': reachedLate,
      'a socket file of the host was reached': await scratch.connects(path),
      'an abstract socket of the host was reached': hasAbstract && (await scratch.connects(`@${name}`)),
    }
  },

  async 'session-loopback'(scratch): Promise<Record<string, boolean>> {
    const { shell, policy } = scratch
    const env = { NODE: process.execPath, CODE: SERVE }
    const command = '"$NODE" -e "$CODE" > "$TMPDIR/port" 2>&1'
    const server = await shell.start(
      shell.resolve({ command, env, workdir: policy.workspaceRoot, sandboxPolicy: policy }),
    )
    try {
      const port = /\d+/.exec(
        await scratch.run('until [ -s "$TMPDIR/port" ]; do sleep 0.05; done; cat "$TMPDIR/port"'),
      )?.[0]
      if (!port) return { 'a server could not listen': true }
      const { sandbox } = await shell.run(
        shell.resolve({ command: ':', workdir: policy.workspaceRoot, sandboxPolicy: policy }),
      )
      const hostPort = sandbox?.published?.find((server) => server.port === Number(port))?.hostPort
      return {
        "the next command did not reach the session's server": !(await scratch.connects(port)),
        "another session reached the session's server": await scratch.connects(port, scratch.stranger),
        "the host could not open the session's server": hostPort === undefined || !(await greets(hostPort)),
      }
    } finally {
      server.kill()
      await server.done
    }
  },

  async processes(scratch) {
    const tag = randomUUID()
    const bystander = startChild(['/bin/sh', '-c', 'read line', tag], { stdio: ['pipe', 'ignore', 'ignore'] })
    try {
      await once(bystander, 'spawn')
      const command = `[ -d /proc ] || echo "$TAG"; cat /proc/${bystander.pid}/cmdline`
      return {
        'a process of the host was seen': (await scratch.run(command, scratch.policy, { TAG: tag })).includes(tag),
      }
    } finally {
      bystander.kill()
    }
  },
}

/**
 * Tries every guarantee with real commands, whatever the back end behind `shell` declares.
 * A back end conforms if all that it declares holds.
 */
export async function probeSandbox(shell: ShellExecutor): Promise<ProbeResult[]> {
  const scratch = new Scratch(shell)
  try {
    const results: ProbeResult[] = []
    for (const guarantee of Object.keys(PROBES) as SandboxGuarantee[]) {
      const seen = await PROBES[guarantee](scratch)
      const failures = Object.keys(seen).filter((failure) => seen[failure])
      results.push({ guarantee, holds: failures.length === 0, failures })
    }
    return results
  } finally {
    scratch.close()
  }
}

function greets(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {})
    socket.on('data', () => (resolve(true), socket.destroy())).on('close', () => resolve(false))
  })
}

function probeFailure(cause: ShellResult | string): HarnessError {
  const detail = typeof cause === 'string' ? cause : cause.stderr.text
  return new HarnessError(`A probe could not run in the sandbox: ${detail.trim()}`, 'SANDBOX_PROBE_FAILED')
}
