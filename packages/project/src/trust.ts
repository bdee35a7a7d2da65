// Which of a project's files the user has trusted. An answer is for one file with one content.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { decodeBytes, HarnessError, isInside, isRecord, withFileLock, writeFileAtomic } from '@dsh-keel/dsh-common'
import { inMainCheckout } from '@dsh-keel/dsh-common/home-paths'
import type { SetupFile } from './layout.ts'
import { readPermissions, readSetupFile } from './read.ts'

const SCRIPT_NAME = /[^\s"',[\]{}=]+\.(?:[cm]?[jt]s|py|rb|sh)\b/g
const CODE_FILE = /\.(?:[cm]?[jt]s|json|ya?ml)$/
const MAX_CODE_FILES = 1000

/** `new` has never been answered, and `changed` was answered for other content. */
export type TrustState = 'trusted' | 'declined' | 'new' | 'changed'

/** Content that runs code or widens access. */
export interface Guarded {
  readonly file: SetupFile
  /** What the person is asked to trust. */
  readonly text: string
  /** The project's code that it would run. A change to any of these files counts as a change to it. */
  readonly code: readonly string[]
  readonly digest: string
  readonly state: TrustState
}

type Answers = Record<string, { digest: string; trusted: boolean }>

/** Those of the files that need trust, each with the user's answer. */
export function guardedAmong(files: readonly SetupFile[], home: string): Guarded[] {
  const answers = readAnswers(home)
  return files.flatMap((file) => {
    const text = guardedTextOf(file)
    if (!text.trim()) return []
    const code = codeOf(file, text)
    const hash = createHash('sha256').update(file.kind === 'permissions' ? text : readSetupFile(file.path))
    for (const path of code) hash.update(`\0${statSync(path).size}\0`).update(readFileSync(path))
    const digest = hash.digest('hex')
    // In a worktree, the answer for the main checkout holds while the content is the same.
    const given = [answers[keyOf(file)], answers[inMainCheckout(keyOf(file))]]
    const answer = given.find((each) => each?.digest === digest) ?? given[0] ?? given[1]
    const state = !answer ? 'new' : answer.digest !== digest ? 'changed' : answer.trusted ? 'trusted' : 'declined'
    return { file, text, code, digest, state }
  })
}

/** Saves an answer under the harness's home, where no confined command can write. */
export function saveAnswer(home: string, items: readonly Guarded[], trusted: boolean): Promise<void> {
  const path = answersFile(home)
  return withFileLock(path, () => {
    const files = readAnswers(home)
    for (const { file, digest } of items) files[keyOf(file)] = { digest, trusted }
    return writeFileAtomic(path, `${JSON.stringify({ version: 1, files }, null, 2)}\n`, { mode: 0o600 })
  })
}

/** Of a permissions file, only what widens access counts, so that a new deny rule asks nothing. */
function guardedTextOf({ path, kind }: SetupFile): string {
  if (kind !== 'permissions') {
    const bytes = readSetupFile(path)
    return decodeBytes(bytes)?.text ?? bytes.toString()
  }
  const { allow, additionalDirectories } = readPermissions(path)
  return [...allow.map((rule) => `allow ${rule}`), ...additionalDirectories.map((dir) => `write in ${dir}`)].join('\n')
}

/** The project's scripts that the file names and, for a patch, the code that lies beside it. */
function codeOf({ path, kind, folder }: SetupFile, text: string): string[] {
  if (kind === 'permissions') return []
  const named = (text.match(SCRIPT_NAME) ?? []).flatMap((name) => [resolve(dirname(path), name), resolve(folder, name)])
  const beside = kind === 'patch' ? codeUnder(dirname(path), ['skills', 'settings.yaml', basename(path)]) : []
  const found = [...new Set([...named, ...beside])].filter(
    (each) => isInside(folder, each) && existsSync(each) && statSync(each).isFile(),
  )
  if (found.length <= MAX_CODE_FILES) return found.sort()
  throw new HarnessError(
    `${dirname(path)} holds more than ${MAX_CODE_FILES} files of code. Move them out.`,
    'INVALID_CONFIG',
  )
}

function codeUnder(folder: string, except: readonly string[] = []): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (except.includes(entry.name) || entry.name === 'node_modules') return []
    // A folder with a repository of its own is a worktree, and not part of the set-up.
    if (entry.isDirectory()) return existsSync(join(path, '.git')) ? [] : codeUnder(path)
    return CODE_FILE.test(entry.name) ? path : []
  })
}

/** The file's own name is not resolved, or a link could borrow the trust given to another project's file. */
function keyOf({ path, folder }: SetupFile): string {
  return realpathSync(folder) + path.slice(folder.length)
}

function answersFile(home: string): string {
  return join(home, 'trusted.json')
}

function readAnswers(home: string): Answers {
  try {
    const { files }: { files: unknown } = JSON.parse(readFileSync(answersFile(home), 'utf8'))
    return isRecord(files) ? (files as Answers) : {}
  } catch {
    // With no answers to read, nothing is trusted and the person is asked again.
    return {}
  }
}
