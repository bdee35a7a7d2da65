import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Places } from '@dsh-keel/dsh-common'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { trustedSearchPath } from '@dsh-keel/dsh-sandbox/paths'
import { runProcess } from '@dsh-keel/dsh-subprocess/process'
import type { Access } from '../access.ts'
import { isSameRemote } from './remotes.ts'

/** One request from the git helpers in the sandbox. */
export interface GitExchange {
  readonly request: IncomingMessage
  readonly response: ServerResponse
  readonly access: Access
  readonly git: HostGit
  /** Aborts when the command has hung up. */
  readonly signal: AbortSignal
}

/** Long enough for a credential helper that has the user sign in with a browser. */
const TIMEOUT_MS = 5 * 60_000
const MAX_OUTPUT_BYTES = 1024 * 1024

/** Runs git and ssh outside the sandbox, with the user's own settings and with nothing that a command can write. */
export class HostGit {
  readonly places: Places
  /** They run in the root folder, so that no repository's settings apply. */
  readonly options: { cwd: string; env: NodeJS.ProcessEnv }
  readonly #workspace: string

  constructor(places: Places, { workspaceRoot, writableRoots = [] }: SandboxPolicy) {
    this.places = places
    this.#workspace = workspaceRoot
    const PATH = trustedSearchPath(places.env.PATH, [workspaceRoot, ...writableRoots])
    const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, ...env } = places.env
    this.options = { cwd: '/', env: { ...env, PATH, HOME: places.userHome, GIT_TERMINAL_PROMPT: '0' } }
  }

  /** What a program prints, or undefined if it fails. */
  async run(
    program: string,
    args: readonly string[],
    input?: string,
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    const deadline = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])])
    const spec = { ...this.options, argv: [program, ...args], input, signal: deadline, maxBytes: MAX_OUTPUT_BYTES }
    const result = await runProcess(spec).catch(() => undefined)
    return result?.exitCode === 0 ? result.stdout : undefined
  }

  /** Asks git about the workspace's repository. Use it only to list settings, which runs no program that they name. */
  async inWorkspace(...args: string[]): Promise<string> {
    return (await this.run('git', ['-C', this.#workspace, ...args])) ?? ''
  }

  /** The URLs, as they are written, under which the workspace's repository has this remote. */
  async projectUrls(remote: string): Promise<string[]> {
    const listed = await this.inWorkspace('remote', '-v')
    return [...listed.matchAll(/\t(.+) \((?:fetch|push)\)/g)].flatMap(([, url = '']) =>
      isSameRemote(url, remote) ? url : [],
    )
  }
}
