import { stat, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { inBase64, withImages } from '@dsh-keel/dsh-attachment/sessions'
import { didYouMean, errorMessage, HarnessError, printable, usageError } from '@dsh-keel/dsh-common'
import { SessionView, toMarkdown } from '@dsh-keel/dsh-session-view'
import { encodeLog, readLogFile, toSnapshot, type LogFile } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import { readImages } from './images.ts'
import type { Invocation } from './invocation.ts'
import { asLoadable, eventsToShow } from './snapshots.ts'
import { loadPrices, readSession } from './sources.ts'

const FORMATS = ['markdown', 'snapshot', 'jsonl']

export async function exportSession(call: Invocation): Promise<number> {
  const { cli, options } = call
  const { omitPrompt } = options
  const output = options.output === '-' ? undefined : options.output
  const format = options.format === 'md' ? 'markdown' : (options.format ?? guessFormat(output))
  if (!FORMATS.includes(format)) {
    throw usageError(`--format is one of ${FORMATS.join(', ')}, not "${format}".${didYouMean(format, FORMATS)}`)
  }
  if (omitPrompt && format !== 'snapshot') throw usageError('--omit-prompt needs --format snapshot.')

  const log = await readSession(cli, call.words[0])
  const images = await readImages(cli, call.words[0], log.events)
  const content =
    format === 'markdown'
      ? toMarkdown(log.meta, new SessionView(eventsToShow(log), await loadPrices(cli)), inBase64(images))
      : render({ ...log, events: withImages(log.events, images) }, format, omitPrompt)
  const { id } = log.meta
  if (output !== undefined) {
    const path = resolve(output)
    if (await holdsLog(path)) throw usageError(`${output} is a session log, which an export never replaces.`)
    await writeFile(path, content).catch((error) => {
      throw new HarnessError(`Cannot write ${output}: ${errorMessage(error)}`, 'WRITE_FAILED')
    })
    call.report({ id, format, path }, () => [`Wrote ${output}`])
  } else if (cli.json) {
    cli.print(JSON.stringify({ id, format, content }))
  } else {
    // A file or a pipe gets the exact text. A terminal would act on the control codes in it.
    cli.lifetime.stdout.write(process.stdout.isTTY ? printable(content) : content)
  }
  return 0
}

async function holdsLog(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false
  return (await readLogFile(path).catch(() => undefined))?.kind === 'log'
}

function guessFormat(output: string | undefined): string {
  return output?.endsWith('.jsonl') ? 'snapshot' : 'markdown'
}

function render(log: LogFile, format: string, omitPrompt: boolean | undefined): string {
  const session = asLoadable(log)
  return format === 'snapshot' ? toSnapshot(session, { omitPrompt }) : encodeLog(session.meta, session.events)
}
