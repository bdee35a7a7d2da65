import { spawn, type ChildProcessByStdio } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'

export interface Sample {
  ms: number
  peakMb: number
}

export interface SubjectOptions {
  node: string
  /** A folder whose `node_modules` holds `@deepseek-ai/dsh`. Without it, the subject is this checkout's Keel. */
  upstream?: string
  typescript?: boolean
}

const KEEL_BIN = join(import.meta.dirname, '../apps/cli/bin/dsh.cjs')
const WORKLOAD = readFileSync(join(import.meta.dirname, 'workload.mjs'), 'utf8')
const TYPES = "import type { Context } from '@deepseek-ai/cordis'\nexport type Apply = (ctx: Context) => void\n"
const PROMPT = '❯'
const CTRL_D = '\x04'

/** One `dsh` with a home and a workspace of its own, on the stock headless profile. */
export class Subject {
  readonly root: string = mkdtempSync(join(tmpdir(), 'dsh-bench-'))
  readonly cwd: string = join(this.root, 'work')
  readonly home: string = join(this.root, 'home')
  readonly #node: string
  readonly #bin: string

  constructor({ node, upstream, typescript }: SubjectOptions) {
    this.#node = node
    this.#bin = upstream ? upstreamBin(upstream) : KEEL_BIN
    const plugin = join(this.root, 'plugin', typescript ? 'workload.ts' : 'workload.mjs')
    for (const folder of [this.cwd, join(this.root, 'plugin')]) mkdirSync(folder)
    writeFileSync(plugin, typescript ? TYPES + WORKLOAD : WORKLOAD)
    // There, a plugin's imports resolve from its own folder.
    if (upstream) symlinkSync(resolve(upstream, 'node_modules'), join(this.root, 'plugin/node_modules'))
    const rows = [
      { insert: [{ id: 'workload', name: plugin }] },
      { id: 'agent-default-model', config: { provider: 'workload', model: 'scripted' } },
    ]
    writeFileSync(join(this.root, 'patch.yml'), JSON.stringify(rows))
  }

  /** Runs a workload as a whole process. @throws unless it was really done. */
  async work(task: string, flags: readonly string[] = [], env: Record<string, string> = {}): Promise<Sample> {
    const { ms, stdout } = await this.dsh(
      ['--profile', 'headless', '--patch', join(this.root, 'patch.yml'), ...flags, task],
      env,
    )
    if (!stdout.trimEnd().endsWith('done')) throw new Error(`"${task}" ended with: ${stdout.slice(-200)}`)
    return { ms, peakMb: Number(readFileSync(join(this.root, 'peak'), 'utf8')) / 1024 }
  }

  dsh(args: readonly string[], env: Record<string, string> = {}): Promise<{ ms: number; stdout: string }> {
    return this.node([this.#bin, ...args], env)
  }

  node(args: readonly string[], env: Record<string, string> = {}): Promise<{ ms: number; stdout: string }> {
    return this.run(this.#node, args, env)
  }

  /** Times any program in this subject's workspace and home. @throws if it fails. */
  async run(
    program: string,
    args: readonly string[],
    env: Record<string, string> = {},
  ): Promise<{ ms: number; stdout: string }> {
    const startedAt = performance.now()
    const child = this.#spawn(program, args, env)
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}:\n${stderr.slice(-2000)}`)
    return { ms: performance.now() - startedAt, stdout }
  }

  /** Opens the chat in a pseudo-terminal, with util-linux's `script`, and times it until it asks for a message. */
  async firstPrompt(): Promise<{ ms: number }> {
    const env = {
      ...this.#env,
      TERM: 'xterm-256color',
      DEEPSEEK_API_KEY: 'not-a-key',
      NODE: this.#node,
      DSH: this.#bin,
    }
    const startedAt = performance.now()
    const child = spawn('script', ['-qefc', 'exec "$NODE" "$DSH"', '/dev/null'], { cwd: this.cwd, env })
    let [screen, ms] = ['', NaN]
    for await (const chunk of child.stdout.setEncoding('utf8')) {
      screen += chunk
      if (!Number.isNaN(ms) || !screen.includes(PROMPT)) continue
      ms = performance.now() - startedAt
      child.stdin.write(CTRL_D)
    }
    if (Number.isNaN(ms)) throw new Error(`The chat did not open:\n${screen}`)
    return { ms }
  }

  /** Runs `dsh web` for as long as `visit` takes. */
  async serve<T>(visit: (url: string) => Promise<T>): Promise<T> {
    const child = this.#spawn(this.#node, [this.#bin, 'web', '--no-open', '--port', '0'])
    const [stderr, closed] = [text(child.stderr), once(child, 'close')]
    try {
      for await (const line of createInterface({ input: child.stdout })) {
        const url = /http:\S+/.exec(line)?.[0]
        if (url) return await visit(url)
      }
      throw new Error(`dsh web did not start:\n${await stderr}`)
    } finally {
      child.kill()
      await closed
    }
  }

  /** Removes a folder of the home, or all of it. */
  clear(folder: 'sessions' | '.'): void {
    rmSync(join(this.home, folder), { recursive: true, force: true })
  }

  /** Makes the next run the first since the installation. */
  clearCodeCache(): void {
    rmSync(join(this.#bin, '../../dist/cache'), { recursive: true, force: true })
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true })
  }

  get #env(): Record<string, string> {
    return {
      PATH: [dirname(this.#node), process.env.PATH].join(delimiter),
      HOME: this.root,
      DSH_HOME: this.home,
      DSH_MAX_STEPS: '0',
      DSH_TELEMETRY_DISABLED: '1',
      BENCH_PEAK_FILE: join(this.root, 'peak'),
    }
  }

  #spawn(program: string, args: readonly string[], extra = {}): ChildProcessByStdio<null, Readable, Readable> {
    return spawn(program, args, { cwd: this.cwd, env: { ...this.#env, ...extra }, stdio: ['ignore', 'pipe', 'pipe'] })
  }
}

function upstreamBin(install: string): string {
  const folder = resolve(install, 'node_modules/@deepseek-ai/dsh')
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin.dsh)
}
