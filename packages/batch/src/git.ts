// Runs git outside the sandbox.
import { devNull } from 'node:os'
import { delimiter, isAbsolute, join, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { errorCode, HarnessError, onAbort, startTimer } from '@dsh-keel/dsh-common'
import { spawnProcess, type Environment } from '@dsh-keel/dsh-subprocess/process'

const TIMEOUT_MS = 30 * 60_000
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
const NO_SUCH_FILE = '.dsh-no-such-file'
const AUTHOR = { NAME: 'dsh', EMAIL: 'dsh@localhost' }

/** Keeps the bytes of a file's name, whatever its encoding. */
const RAW = 'latin1'
const split = (listing: Buffer): string[] => listing.toString(RAW).split('\0').slice(0, -1)
const joined = (entries: readonly string[]): Buffer => Buffer.from(entries.map((entry) => `${entry}\0`).join(''), RAW)

export interface GitOptions {
  /** Applies the user's own settings and credentials. Never set it for a folder that an agent has written in. */
  readonly asUser?: boolean
  readonly env?: Environment
  readonly input?: Uint8Array
}

export class Git {
  readonly #userEnv: Environment
  readonly #cleanEnv: Environment
  readonly #signal: AbortSignal

  constructor(env: Environment, signal: AbortSignal) {
    // A relative entry could find a `git` that an agent has put in its checkout.
    const PATH = (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter)
    // Git sets the first three for its hooks, and they would lead every command to that one repository.
    this.#userEnv = {
      ...env,
      GIT_DIR: undefined,
      GIT_WORK_TREE: undefined,
      GIT_INDEX_FILE: undefined,
      DSH_DATABASE_URL: undefined,
      PATH,
      GIT_TERMINAL_PROMPT: '0',
    }
    const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(AUTHOR).map(([key, value]) => [`GIT_${role}_${key}`, value]),
    )
    this.#cleanEnv = { PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull, ...Object.fromEntries(identity) }
    this.#signal = signal
  }

  /** Resolves to what git printed. @throws HarnessError `GIT_MISSING` or `GIT_FAILED` */
  async bytes(cwd: string, args: readonly string[], { asUser, env, input }: GitOptions = {}): Promise<Buffer> {
    this.#signal.throwIfAborted()
    const { done, stdout, collected, terminate } = spawnProcess({
      argv: ['git', '-c', 'core.fsmonitor=false', '-c', 'maintenance.auto=false', ...args],
      cwd,
      env: { ...(asUser ? this.#userEnv : this.#cleanEnv), LC_ALL: 'C', ...env },
      stdio: { stdin: input ? { data: input } : 'ignore', stdout: 'pipe', stderr: { maxBytes: 4000 } },
    })
    const stops = [startTimer(TIMEOUT_MS, terminate), onAbort(this.#signal, terminate)]
    try {
      const [{ exitCode, signal }, output] = await Promise.all([done, buffer(stdout!)])
      this.#signal.throwIfAborted()
      if (exitCode === 0) return output
      const said = collected.stderr!.readFrom(0).text.trim()
      const complaint = /^(?:fatal|error): (.*)/m.exec(said)?.[1] ?? (said || `it ended with ${signal ?? exitCode}`)
      throw new HarnessError(`git failed: ${complaint}`, 'GIT_FAILED')
    } catch (error) {
      throw errorCode(error) === 'ENOENT'
        ? new HarnessError('A batch needs git, which is not on the PATH.', 'GIT_MISSING')
        : error
    } finally {
      for (const stop of stops) stop()
    }
  }

  async text(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(cwd, args, options)).toString().replace(/\n$/, '')
  }

  /** Takes the submodules out of an index. Git would otherwise run inside each, with the settings that it finds there. */
  async dropSubmodules(top: string, env: Environment): Promise<void> {
    const entries = split(await this.bytes(top, ['ls-files', '--stage', '-z'], { env }))
    const removals = entries.filter((entry) => entry.startsWith('160000 ')).map((entry) => entry.replace('160000', '0'))
    if (removals.length > 0)
      await this.text(top, ['update-index', '-z', '--index-info'], { env, input: joined(removals) })
  }

  /**
   * `git add --all`, which also takes the files of a new repository inside the folder, as `git init` or `git clone` leaves
   * one. By itself git would record only that repository's commit, or fail if it has none. Resolves to those repositories.
   * @param leftOut Files that are not to be added, and folders, whose names end with a slash.
   */
  async addAll(
    top: string,
    settings: readonly string[],
    env: Environment,
    leftOut: Iterable<string>,
  ): Promise<string[]> {
    const skipped = new Set([...leftOut].map((path) => Buffer.from(path).toString(RAW)))
    const isWanted = (path: string): boolean =>
      !skipped.has(path) && ![...path.matchAll(/\//g)].some(({ index }) => skipped.has(path.slice(0, index + 1)))
    const listNew = async (): Promise<string[]> =>
      split(await this.bytes(top, [...settings, 'ls-files', '-z', '--others', '--exclude-standard'], { env })).filter(
        isWanted,
      )

    await this.text(top, ['add', '--update'], { env })
    // That has made a submodule of any file in whose place there is now a repository.
    await this.dropSubmodules(top, env)
    const opened = new Set<string>()
    let added = await listNew()
    for (let nested; (nested = added.filter((path) => path.endsWith('/') && !opened.has(path))).length > 0;) {
      for (const path of nested) opened.add(path)
      // Git enters a folder of which its index has a file. This one is removed below, since it does not exist.
      const input = joined(nested.map((path) => `100644 ${EMPTY_BLOB}\t${path}${NO_SUCH_FILE}`))
      await this.text(top, ['update-index', '-z', '--index-info'], { env, input })
      added = await listNew()
    }
    const input = joined([...added, ...[...opened].map((path) => path + NO_SUCH_FILE)])
    if (input.length > 0)
      await this.text(top, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { env, input })
    return [...opened].map((path) => Buffer.from(path, RAW).toString())
  }

  /** The file of patterns that the user's git ignores in every repository. It need not exist. */
  async userExcludesFile(cwd: string, userHome: string): Promise<string> {
    const named = await this.ask(cwd, ['config', '--path', 'core.excludesFile'], { asUser: true })
    return resolve(cwd, named ?? join(this.#userEnv.XDG_CONFIG_HOME || join(userHome, '.config'), 'git', 'ignore'))
  }

  /** Like `text`, for a question that git answers with "no" by failing. */
  ask(cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    return this.text(cwd, args, options).catch((error) =>
      errorCode(error) === 'GIT_FAILED' ? undefined : Promise.reject(error),
    )
  }
}
