import { readFileSync } from 'node:fs'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import type { RunFolder } from './run-folder.ts'
import { socketFilter, tagFilter } from './seccomp.ts'
import { systemCalls, type SystemCalls } from './syscalls.ts'

const PARTS = ['system', 'confine', 'sockets', 'serve', 'bridge', 'main']

/** What the launcher is told as it starts. */
export interface Plan {
  /** `serve` starts commands on request, `exec` runs its arguments, and `bridge` makes sockets in a namespace. */
  readonly mode: 'probe' | 'serve' | 'exec' | 'bridge'
  /** The seccomp filter for sockets, in hexadecimal, and whether it needs the supervisor. */
  readonly filter?: string | undefined
  readonly supervised?: boolean
  /** The session's temp folder, in which every socket is the session's own. */
  readonly temp?: string
  /** Without a private network: a file of lines `socket INODE` and `port TAG PORT`, which commands may connect to. */
  readonly permits?: string
  /** Whether to shut commands off from tracing other processes, and from signalling them. */
  readonly isolate?: boolean
  readonly 'scope-signals'?: boolean
  readonly 'watch-mounts'?: boolean
  /** Mounts for the launcher to make: writable roots, folders in them that cannot be renamed, and read-only paths. */
  readonly 'pinned-root'?: readonly string[]
  readonly pin?: readonly string[]
  readonly protect?: readonly string[]
  /** For `exec`: the command's tag, and its Landlock rules. */
  readonly tag?: number | undefined
  readonly read?: readonly string[]
  readonly write?: readonly string[]
}

/** What the launcher's probe found that it can do. */
export interface LauncherFeatures {
  /** Below 1 if there is no Landlock. */
  readonly landlockAbi: number
  readonly mounts: boolean
  readonly tags: boolean
  readonly supervised: boolean
}

/** Keys and values, each ended by a NUL. A list repeats its key, and what is false or undefined is left out. */
export function encodeFields(fields: object): string {
  const parts: string[] = []
  for (const [key, given] of Object.entries(fields)) {
    const values = Array.isArray(given) ? given : given === undefined || given === false ? [] : [given]
    if (values.length > 0) parts.push(`${key}\0${values.join(`\0${key}\0`)}`)
  }
  return parts.join('\0')
}

/** A number that names one command's processes. It is far above any limit that a person would set. */
export function newTag(): number {
  return 2 ** 46 + Math.floor(Math.random() * 2 ** 46)
}

/** The Perl script in `assets/`, ready to be started. */
export class LauncherScript {
  readonly perl: string
  readonly calls: SystemCalls
  readonly #folder: RunFolder
  readonly #text: string
  readonly #constants: object

  /** @throws on an architecture whose system calls it does not know. */
  constructor(perl: string, folder: RunFolder) {
    const calls = systemCalls()
    if (!calls) throw new Error(`the launcher does not support ${process.arch}`)
    this.perl = perl
    this.calls = calls
    this.#folder = folder
    this.#text = PARTS.map((part) => readFileSync(new URL(`../assets/${part}.pl`, import.meta.url), 'utf8')).join('\n')
    this.#constants = {
      call: Object.entries(calls).map(([name, number]) => `${name}=${number}`),
      'tag-filter': tagFilter(calls).toString('hex'),
    }
  }

  get probePlan(): Plan {
    return { mode: 'probe', ...this.socketGuard(true, true) }
  }

  socketGuard(privateNetwork: boolean, supervised: boolean): Pick<Plan, 'filter' | 'supervised'> {
    return { filter: socketFilter(this.calls, { privateNetwork, supervised }).toString('hex'), supervised }
  }

  /**
   * The launcher's own words. It finds its files through the `redirections`. With `-t`, Perl ignores PERL5OPT and
   * PERL5LIB, and makes four more system calls for each of ours. A `HelperProcess` has no environment to ignore.
   */
  argv({ mode }: Plan): string[] {
    return [this.perl, ...(mode === 'serve' || mode === 'bridge' ? [] : ['-t']), '/dev/fd/7']
  }

  /** Shell text for a command that starts the launcher: a variable to put before it, and redirections to put after. */
  shellParts(plan: Plan): { variable: string; redirections: string } {
    const [script, planFile] = [this.#text, encodeFields({ ...plan, ...this.#constants })].map((text) =>
      shellQuote(this.#folder.save(text)),
    )
    return { variable: 'PERL_BADLANG=0', redirections: `7<${script} 8<${planFile}` }
  }

  /** A command line that starts the launcher, behind `prefix` if there is one. */
  commandLine(plan: Plan, prefix: readonly string[] = []): string[] {
    const { variable, redirections } = this.shellParts(plan)
    return ['/bin/sh', '-c', `export ${variable}; exec "$@" ${redirections}`, 'dsh', ...prefix, ...this.argv(plan)]
  }
}
