import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { FsError } from '@dsh-keel/dsh-fs'
import { denialForModel, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'

/** ripgrep is stopped once it has printed this much. */
const MAX_OUTPUT_BYTES = 8 * 1024 * 1024

// A sorted walk gives the same answer every time, also when it is stopped early.
// The messages are about single files, and could quote one that the policy hides.
const COMMON_FLAGS = ['--no-config', '--no-messages', '--no-ignore-messages', '--sort=path', '--null']

/** Hidden files are part of a project, but the data of version control is not. These flags go after other globs. */
export const WHOLE_PROJECT: readonly string[] = ['--hidden', '--glob=!.{git,hg,svn,jj}']

// ripgrep lists a link only if it may also follow links to folders, which could lead anywhere. With --debug it names
// each link that passed the globs and ignore files. Its version is pinned, and a test holds it to this form.
const SKIPPED_LINK =
  /^rg: DEBUG\|rg::haystack\|\S+ ignoring (\.\/.*): failed to pass haystack filter: .*is_symlink: true/
/** Keeps those lines and any error. `sort` holds them back until the list of files is complete. */
const KEEP_NOTES = `{ grep -aE '^rg: ([^D]|DEBUG.rg::haystack)' || :; } | LC_ALL=C sort`

export class SearchError extends HarnessError {
  override name = 'SearchError'
}

export interface RipgrepRequest {
  args: readonly string[]
  workdir: string
  /** Set when one file is searched, and not all of `workdir`. */
  file: string | undefined
  policy: SandboxPolicy | undefined
  timeoutMs: number
  signal: AbortSignal
  /** With `--files`, also finds the symbolic links that match. */
  listLinks?: boolean
  stdin?: string
}

export interface RipgrepOutput {
  /** If it is not `complete`, it may end inside a record. */
  text: string
  links: string[]
  complete: boolean
}

/**
 * Runs the bundled ripgrep as a confined command. Only the kernel can stop a walk
 * from following a folder that another process has just swapped for a link.
 */
export async function ripgrep(ctx: Context, request: RipgrepRequest): Promise<RipgrepOutput> {
  const { args, workdir, policy, timeoutMs, signal, stdin } = request
  if (args.some((arg) => arg.includes('\0'))) {
    throw new SearchError('A pattern cannot hold a NUL character.', 'SEARCH_INVALID_PATTERN')
  }
  const words = [await ripgrepPath(), ...COMMON_FLAGS, ...args].map(shellQuote)
  // A folder that cannot be listed must be an error, and not look like one with no matches.
  const precheck = request.file ? '' : ': < . && '
  const search = request.listLinks ? `{ ${words.join(' ')} --debug 2>&1 >&3 | ${KEEP_NOTES}; } 3>&1` : words.join(' ')
  const command = `set -o pipefail; ${precheck}${search} | head -c ${MAX_OUTPUT_BYTES}`
  const stdoutMaxBytes = MAX_OUTPUT_BYTES
  const spec = ctx.shell.resolve({ command, workdir, timeoutMs, stdoutMaxBytes, signal, stdin, sandboxPolicy: policy })
  const { exitCode, timedOut, stdout, stderr, ...result } = await ctx.shell.run(spec)

  if (timedOut) {
    throw new SearchError(`The search took over ${result.timeoutMs}ms. Give a narrower path.`, 'SEARCH_TIMEOUT')
  }
  const complete = Buffer.byteLength(stdout.text) < MAX_OUTPUT_BYTES
  const notes = request.listLinks ? stdout.text.slice(stdout.text.lastIndexOf('\0') + 1).split('\n') : []
  const complaint = [stderr.text, ...notes.filter((note) => !note.startsWith('rg: DEBUG'))].join('\n').trim()
  // 1 means no match, and a silent 2 that some files could not be opened.
  if (!complete || exitCode === 0 || ((exitCode === 1 || exitCode === 2) && !complaint)) {
    return { text: stdout.text, links: notes.flatMap((note) => SKIPPED_LINK.exec(note)?.[1] ?? []), complete }
  }
  if (result.sandbox?.denial?.limit === 'hidden') {
    const why = denialForModel(result.sandbox.denial, spec.sandboxPolicy)
    throw new FsError(`${why} Search a folder inside it.`, 'FS_SANDBOX_DENIED')
  }
  if (exitCode === 2) throw new SearchError(`The pattern is not valid. ${complaint}`, 'SEARCH_INVALID_PATTERN')
  throw new SearchError(
    `The search failed (${result.signal ?? `exit code ${exitCode}`}). ${complaint}`,
    'SEARCH_FAILED',
  )
}

async function ripgrepPath(): Promise<string> {
  try {
    return (await import('@vscode/ripgrep')).rgPath
  } catch (cause) {
    const message = `ripgrep is not installed, so search with bash instead. To mend it, install Keel again with optional dependencies. ${errorMessage(cause)}`
    throw new SearchError(message, 'SEARCH_UNAVAILABLE', { cause })
  }
}

/** The order of ripgrep's own list. */
export function byFolderThenName(a: string, b: string): number {
  return a.replaceAll('/', '\0') < b.replaceAll('/', '\0') ? -1 : 1
}
