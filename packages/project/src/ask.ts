// Asking a person for trust. A patch decides which plugins start, so the question comes before any front end does.
import { relative } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { printable, type Places } from '@dsh-keel/dsh-common'
import { findSetupFiles } from './layout.ts'
import { guardedAmong, saveAnswer, type Guarded } from './trust.ts'

const PURPOSES = {
  patch: 'changes the plugins, which run outside the sandbox',
  settings: 'changes settings, the sandbox among them',
  servers: 'starts MCP servers, which run outside the sandbox',
  permissions: 'widens what the agent may do',
}

/** The content in full, made safe for a terminal. */
export function describeGuarded({ file, text, code, state }: Guarded, cwd: string): string {
  const name = (path: string): string => relative(cwd, path)
  const lines = [
    `${name(file.path)} ${PURPOSES[file.kind]}${state === 'changed' ? ', and has changed since you last answered' : ''}:`,
    ...text.split(/\r\n?|\n/).flatMap((line) => (line.trim() ? `  | ${line}` : [])),
    ...(code.length > 0 ? [`  It can run ${code.map(name).join(', ')}`] : []),
  ]
  return printable(lines.join('\n'))
}

/** Asks about each file that is new or has changed, and saves the answers. Anything but a yes leaves the file out. */
export async function askForTrust(
  places: Places,
  { input, output, signal }: { input: NodeJS.ReadableStream; output: NodeJS.WritableStream; signal: AbortSignal },
): Promise<void> {
  const guarded = guardedAmong(findSetupFiles(places), places.home)
  const open = guarded.filter(({ state }) => state === 'new' || state === 'changed')
  if (open.length === 0) return
  // The terminal stays in line mode, so Ctrl-C is a signal as at any other time.
  const reader = createInterface({ input, terminal: false, signal })
  const lines = reader[Symbol.asyncIterator]()
  try {
    for (const item of open) {
      output.write(`\nThis project's ${describeGuarded(item, places.cwd)}\nTrust it? [y/N] `)
      const { done, value } = await lines.next()
      signal.throwIfAborted()
      if (done) return
      await saveAnswer(places.home, [item], /^y(?:es)?$/i.test(value.trim()))
    }
  } finally {
    reader.close()
  }
}
