import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'

export const DSH_BIN: string = fileURLToPath(new URL('../../apps/cli/bin/dsh.cjs', import.meta.url))

type Files = Record<string, string | Uint8Array>

export interface DshOptions {
  /** Added to the scratch environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>
  /** Written to stdin, which is then closed. */
  input?: string
  /** Relative to the workspace. */
  cwd?: string
  /** Another installation's `dsh`. */
  bin?: string
}

export interface DshResult {
  /** `null` if a signal killed the process. */
  code: number | null
  stdout: string
  stderr: string
}

export interface RunningDsh {
  readonly child: ChildProcessWithoutNullStreams
  readonly done: Promise<DshResult>
  /** Resolves with the match once stdout or stderr holds it. Rejects, with the output, if the process ends first. */
  waitFor(pattern: RegExp | string): Promise<RegExpMatchArray>
}

/** A workspace, `HOME`, `DSH_HOME` and `TMPDIR`, side by side in a folder that is removed after the test. */
export interface Scratch {
  readonly root: string
  readonly cwd: string
  readonly home: string
  readonly dshHome: string
  /** No key and no setting of the developer's is in it. */
  readonly env: Record<string, string>
  /** Paths are relative to the workspace, or absolute. */
  write(files: Files): void
  read(path: string): string
  /** Runs the built `dsh` to its end. */
  dsh(args: readonly string[], options?: DshOptions): Promise<DshResult>
  /** Starts it with stdin open, unless there is `input`. It is killed after the test. */
  start(args: readonly string[], options?: DshOptions): RunningDsh
}

/**
 * Call it inside a test, or give an `atEnd` that arranges the clean-up of a folder that several tests share.
 * `DSH_TEST_NODE` names another Node to run `dsh` with.
 */
export function scratch(files: Files = {}, atEnd: (cleanUp: () => Promise<void>) => void = onTestFinished): Scratch {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-cli-')))
  const [cwd, home, dshHome, temp] = ['work', 'home', 'dsh-home', 'tmp'].map((name) => join(root, name)) as [
    string,
    string,
    string,
    string,
  ]
  for (const dir of [cwd, home, dshHome, temp]) mkdirSync(dir)
  const env = { PATH: process.env.PATH ?? '', LANG: 'C.UTF-8', HOME: home, DSH_HOME: dshHome, TMPDIR: temp }
  const started: RunningDsh[] = []
  atEnd(async () => {
    for (const { child } of started) child.kill('SIGKILL')
    await Promise.all(started.map(({ done }) => done))
    rmSync(root, { recursive: true, force: true, maxRetries: 3 })
  })

  const write = (contents: Files): void => {
    for (const [path, content] of Object.entries(contents)) {
      mkdirSync(dirname(resolve(cwd, path)), { recursive: true })
      writeFileSync(resolve(cwd, path), content)
    }
  }
  const start = (args: readonly string[], options: DshOptions = {}): RunningDsh => {
    const node = process.env.DSH_TEST_NODE ?? process.execPath
    const child = spawn(node, [options.bin ?? DSH_BIN, ...args], {
      cwd: resolve(cwd, options.cwd ?? ''),
      // With no `input`, stdin stays open, and a run would wait a while to see whether anything comes.
      env: { ...env, ...(options.input === undefined && { DSH_STDIN_WAIT: '0' }), ...options.env },
    })
    // The process may end without reading its input.
    child.stdin.on('error', () => {})
    if (options.input !== undefined) child.stdin.end(options.input)
    started.push(observe(child))
    return started.at(-1)!
  }
  write(files)
  return {
    root,
    cwd,
    home,
    dshHome,
    env,
    write,
    start,
    read: (path) => readFileSync(resolve(cwd, path), 'utf8'),
    dsh: (args, options) => start(args, { input: '', ...options }).done,
  }
}

function observe(child: ChildProcessWithoutNullStreams): RunningDsh {
  const text = { stdout: '', stderr: '' }
  const checks = new Set<() => void>()
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk: string) => {
      text[name] += chunk
      for (const check of checks) check()
    })
  }
  const done = new Promise<DshResult>((resolve) => child.on('close', (code) => resolve({ code, ...text })))
  const waitFor = (pattern: RegExp | string): Promise<RegExpMatchArray> =>
    new Promise((resolve, reject) => {
      const regex = typeof pattern === 'string' ? new RegExp(pattern.replace(/[^\w\s]/g, '\\$&')) : pattern
      const check = (): void => {
        const match = text.stdout.match(regex) ?? text.stderr.match(regex)
        if (!match) return
        checks.delete(check)
        resolve(match)
      }
      checks.add(check)
      check()
      void done.then((result) => reject(new Error(`dsh ended without printing ${pattern}: ${JSON.stringify(result)}`)))
    })
  return { child, done, waitFor }
}
