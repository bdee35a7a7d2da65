// Asking a person for trust. A patch decides which plugins start, so the question comes before any front end does.
import { relative } from 'node:path'
import { createInterface, type Interface } from 'node:readline/promises'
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

/**
 * Asks about each file that is new or has changed, and saves the answers. Resolves to whether any was trusted.
 * @param ask Gets a file's description. With no answer the file is left out, and asked about again next time.
 */
export async function decideTrust(
  places: Places,
  ask: (description: string) => Promise<boolean | undefined>,
): Promise<boolean> {
  let anyTrusted = false
  for (const item of guardedAmong(findSetupFiles(places), places.home)) {
    if (item.state !== 'new' && item.state !== 'changed') continue
    const answer = await ask(describeGuarded(item, places.cwd))
    if (answer !== undefined) await saveAnswer(places.home, [item], answer)
    anyTrusted ||= answer === true
  }
  return anyTrusted
}

/** Asks at a terminal. Anything but a yes leaves the file out. */
export async function askForTrust(
  places: Places,
  { input, output, signal }: { input: NodeJS.ReadableStream; output: NodeJS.WritableStream; signal: AbortSignal },
): Promise<void> {
  let reader: Interface | undefined
  let lines: AsyncIterator<string> | undefined
  try {
    await decideTrust(places, async (description) => {
      // The terminal stays in line mode, so Ctrl-C is a signal as at any other time.
      reader ??= createInterface({ input, terminal: false, signal })
      lines ??= reader[Symbol.asyncIterator]()
      output.write(`\nThis project's ${description}\nTrust it? [y/N] `)
      const { done, value } = await lines.next()
      signal.throwIfAborted()
      return done ? undefined : /^y(?:es)?$/i.test(value.trim())
    })
  } finally {
    reader?.close()
  }
}
