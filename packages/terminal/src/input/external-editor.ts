import { once } from 'node:events'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { HarnessError, printable } from '@dsh-keel/dsh-common'
import { startChild } from '@dsh-keel/dsh-subprocess/process'

/**
 * Opens `text` in `$VISUAL` or `$EDITOR`, which needs the terminal to itself, and resolves to what was saved.
 * @throws HarnessError `EDITOR_FAILED` if the editor cannot start or ends with an error, as after vim's `:cq`.
 */
export async function runEditor(text: string, env: Readonly<Record<string, string | undefined>>): Promise<string> {
  const editor = env.VISUAL || env.EDITOR || 'vi'
  const folder = await mkdtemp(join(tmpdir(), 'dsh-edit-'))
  const file = join(folder, 'message.md')
  try {
    await writeFile(file, text)
    // The variable may hold arguments, as in `code --wait`.
    const [code] = await once(
      startChild(['/bin/sh', '-c', `${editor} "$1"`, 'sh', file], { env, stdio: 'inherit' }),
      'exit',
    )
    if (code === 0) return printable(new TextDecoder().decode(await readFile(file))).trimEnd()
    const problem = code === 127 ? 'was not found. Set EDITOR to one that you have' : 'ended with an error'
    throw new HarnessError(`The editor "${editor}" ${problem}. Your text is as it was.`, 'EDITOR_FAILED')
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
