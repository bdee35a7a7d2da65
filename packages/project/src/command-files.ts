import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { scanShell } from '@dsh-keel/dsh-approval/rule'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'

/** Programs that do not open the files that they name. */
const ONLY_NAMING = new Set(['echo', 'printf', 'ls', 'test', '[', 'stat'])
const CHANGING = new Set(['rm', 'mv', 'tee', 'truncate', 'touch', 'chmod', 'unlink', 'shred'])
const REDIRECTION = /([<>])\|?\s*(?:"([^"]+)"|'([^']+)'|([^\s<>|&;()]+))/g

export interface NamedFile {
  /** The file tool that would do the same to it. */
  readonly tool: 'read' | 'write'
  readonly path: string
}

/** The files that a command line reads or changes, as far as its literal words and redirections show. */
export function filesNamedIn(command: string, workdir: string, userHome: string): NamedFile[] {
  const files: NamedFile[] = []
  const folders = [workdir]
  const add = (tool: NamedFile['tool'], word: string): void => {
    const paths = folders.map((folder) => resolve(folder, expandTilde(word, userHome)))
    for (const path of new Set(paths)) if (tool === 'write' || existsSync(path)) files.push({ tool, path })
  }
  for (const [first = '', ...words] of scanShell(command).commands) {
    const program = basename(first)
    if (program === 'cd' && words[0]) folders.push(resolve(folders.at(-1)!, expandTilde(words[0], userHome)))
    if (program === 'cd' || ONLY_NAMING.has(program)) continue
    const changes =
      CHANGING.has(program) || (program === 'sed' && words.some((word) => /^-\w*i|^--in-place/.test(word)))
    // The file may follow an option's name, as in `--env-file=.env`.
    for (const word of words) add(changes ? 'write' : 'read', word.replace(/^[\w-]+=/, ''))
    if (program === 'cp' && words.length > 0) add('write', words.at(-1)!)
  }
  for (const [, arrow, ...word] of command.matchAll(REDIRECTION)) add(arrow === '>' ? 'write' : 'read', word.join(''))
  return files
}
