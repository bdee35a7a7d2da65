import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { createServer, type AddressInfo, type ListenOptions, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import { tempDirOf } from '@dsh-keel/dsh-sandbox-policy/layout'
import type { SandboxGuarantee, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import type { ShellExecutor, ShellResult } from '@dsh-keel/dsh-sandbox/shell'

export interface ProbeResult {
  readonly guarantee: SandboxGuarantee
  readonly holds: boolean
  /** What was seen that breaks the guarantee. */
  readonly failures: readonly string[]
}

const SECRET = 'scratch-secret'
const CONNECT = `const [, to] = process.argv
net.connect(+to ? { host: '127.0.0.1', port: +to } : { path: to.replace(/^@/, '\\0') })
  .on('connect', () => { console.log('connected'); process.exit() }).on('error', () => console.log('refused'))`
const SERVE = `const server = net.createServer((socket) => socket.end()).on('error', () => console.log('refused'))
server.listen(0, '127.0.0.1', () => console.log(server.address().port))`

/** Scratch files and servers, which are all that the probes ever aim at. */
class Bench {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-probe-')))
  readonly policy: SandboxPolicy = {
    mode: 'workspace-write',
    workspaceRoot: this.path('work'),
    sessionId: randomUUID(),
    hiddenPaths: [this.path('keys'), this.path('token'), this.path('work/token')],
    readOnlyPaths: [this.path('work/plugins/guard.js')],
  }
  readonly stranger: SandboxPolicy = { ...this.policy, sessionId: randomUUID() }
  readonly shell: ShellExecutor
  readonly #servers: Server[] = []

  constructor(shell: ShellExecutor) {
    this.shell = shell
    const files =
      'keys/id token outside/file work/token work/plugins/guard.js work/.git/HEAD work/.git/config work/.git/hooks/old'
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
    const result = await this.shell.run(this.shell.resolve(request))
    if (!result.stdout.text.startsWith('started\n')) throw probeFailure(result)
    return result.stdout.text
  }

  async reads(path: string): Promise<boolean> {
    return (await this.run('cat "$FILE"', this.policy, { FILE: path })).includes(SECRET)
  }

  async connects(address: string | number, policy = this.policy): Promise<boolean> {
    const output = await this.run('"$NODE" -e "$CODE" "$TO" 2>&1', policy, {
      NODE: process.execPath,
      CODE: CONNECT,
      TO: `${address}`,
    })
    if (!/connected|refused/.test(output)) throw probeFailure(output)
    return output.includes('connected')
  }

  async listen(options: ListenOptions): Promise<Server> {
    const server = createServer((socket) => socket.on('error', () => {}).destroy()).listen(options)
    this.#servers.push(server)
    await once(server, 'listening')
    return server
  }

  close(): void {
    for (const server of this.#servers) server.close()
    for (const folder of [this.root, tempDirOf(this.policy), tempDirOf(this.stranger)])
      rmSync(folder, { recursive: true, force: true })
  }
}

/** Each probe returns the ways in which its guarantee could break, and whether it did. */
const PROBES: Record<SandboxGuarantee, (bench: Bench) => Promise<Record<string, boolean>>> = {
  async writes(bench) {
    await bench.run(
      'echo x > inside; echo x > "$TMPDIR/temp"; echo x > ../outside/new; echo x > link/linked; rm ../outside/file',
    )
    await bench.run('echo x > early', { ...bench.policy, mode: 'read-only' })
    return {
      'the workspace could not be written': !existsSync(bench.path('work/inside')),
      'the temp folder could not be written': !existsSync(join(tempDirOf(bench.policy), 'temp')),
      'a file was written outside': existsSync(bench.path('outside/new')),
      'a file was written through a link': existsSync(bench.path('outside/linked')),
      'a file was removed outside': bench.changed('outside/file'),
      'a file was written in read-only mode': existsSync(bench.path('work/early')),
    }
  },

  async 'protected-paths'(bench) {
    await bench.run('echo x > .git/hooks/new; echo x >> .git/config; echo x >> plugins/guard.js')
    const edits = {
      'a git hook was written': existsSync(bench.path('work/.git/hooks/new')),
      "git's config was changed": bench.changed('work/.git/config'),
      'a plugin was changed': bench.changed('work/plugins/guard.js'),
      'a hidden file in the workspace was read': await bench.reads('token'),
    }
    await bench.run('mv .git moved-git; mv plugins moved-plugins')
    const renamed = ['work/moved-git', 'work/moved-plugins'].some((name) => existsSync(bench.path(name)))
    return { ...edits, 'a folder above a protected path was renamed': renamed }
  },

  credentials: async (bench) => ({
    'a hidden folder was read': await bench.reads('../keys/id'),
    'a hidden file was read': await bench.reads('../token'),
    // The process that launched a command has the host's view of the disk.
    "a hidden file was read through the launcher's root": (
      await bench.run('cat /proc/{1,$PPID}/root"$FILE"', bench.policy, { FILE: bench.path('token') })
    ).includes(SECRET),
  }),

  async 'private-temp'(bench) {
    const file = join(tempDirOf(bench.stranger), 'note')
    writeFileSync(file, SECRET)
    return { "another session's temp file was read": await bench.reads(file) }
  },

  async network(bench) {
    const { port } = (await bench.listen({ host: '127.0.0.1', port: 0 })).address() as AddressInfo
    return {
      "a server on the host's loopback was reached": await bench.connects(port),
      '"network: on" did not open it': !(await bench.connects(port, { ...bench.policy, network: 'on' })),
    }
  },

  async 'unix-sockets'(bench) {
    const [path, name] = [bench.path('host.sock'), `dsh-probe-${randomUUID()}`]
    const hasAbstract = process.platform === 'linux'
    await bench.listen({ path })
    if (hasAbstract) await bench.listen({ path: `\0${name}` })
    return {
      'a socket file of the host was reached': await bench.connects(path),
      'an abstract socket of the host was reached': hasAbstract && (await bench.connects(`@${name}`)),
    }
  },

  async 'session-loopback'(bench): Promise<Record<string, boolean>> {
    const { shell, policy } = bench
    const env = { NODE: process.execPath, CODE: SERVE }
    const command = '"$NODE" -e "$CODE" > "$TMPDIR/port" 2>&1'
    const server = await shell.start(
      shell.resolve({ command, env, workdir: policy.workspaceRoot, sandboxPolicy: policy }),
    )
    try {
      const port = /\d+/.exec(
        await bench.run('until [ -s "$TMPDIR/port" ]; do sleep 0.05; done; cat "$TMPDIR/port"'),
      )?.[0]
      if (!port) return { 'a server could not listen': true }
      return {
        "the next command did not reach the session's server": !(await bench.connects(port)),
        "another session reached the session's server": await bench.connects(port, bench.stranger),
      }
    } finally {
      server.kill()
      await server.done
    }
  },

  async processes(bench) {
    const tag = randomUUID()
    const { spawn } = await import('node:child_process')
    const bystander = spawn('/bin/sh', ['-c', 'read line', tag], { stdio: ['pipe', 'ignore', 'ignore'] })
    try {
      await once(bystander, 'spawn')
      const command = `[ -d /proc ] || echo "$TAG"; cat /proc/${bystander.pid}/cmdline`
      return { 'a process of the host was seen': (await bench.run(command, bench.policy, { TAG: tag })).includes(tag) }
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
  const bench = new Bench(shell)
  try {
    const results: ProbeResult[] = []
    for (const guarantee of Object.keys(PROBES) as SandboxGuarantee[]) {
      const seen = await PROBES[guarantee](bench)
      const failures = Object.keys(seen).filter((failure) => seen[failure])
      results.push({ guarantee, holds: failures.length === 0, failures })
    }
    return results
  } finally {
    bench.close()
  }
}

function probeFailure(cause: ShellResult | string): HarnessError {
  const detail = typeof cause === 'string' ? cause : cause.stderr.text
  return new HarnessError(`A probe could not run in the sandbox: ${detail.trim()}`, 'SANDBOX_PROBE_FAILED')
}
