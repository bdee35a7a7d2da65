import { createInterface } from 'node:readline'
import { Writable } from 'node:stream'
import { decodeText, usageError } from '@dsh-keel/dsh-common'

const MAX_KEY_BYTES = 64 * 1024

/** Asks a question at the terminal. It resolves to undefined if the person presses Ctrl+C or Ctrl+D. */
export function ask(question: string, { hidden }: { hidden: boolean }): Promise<string | undefined> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  // The terminal stops echoing here, before the question invites anyone to paste.
  const lines = createInterface({ input: process.stdin, output: hidden ? nowhere : process.stderr, terminal: true })
  if (hidden) process.stderr.write(question)
  return new Promise<string | undefined>((resolve) => {
    lines.on('close', () => resolve(undefined)).question(question, resolve)
  }).finally(() => {
    lines.close()
    if (hidden) process.stderr.write('\n')
  })
}

/** All that is piped to stdin. */
export async function readPipedKey(): Promise<string> {
  let bytes = Buffer.alloc(0)
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk])
    if (bytes.length > MAX_KEY_BYTES) throw usageError('Stdin holds more than 64 KiB, which is no API key.')
  }
  return decodeText(bytes, 'stdin')
}
