import { usageError } from '@dsh-keel/dsh-common'
import { refuseUnknownFlag, takeSessionFlags, type SessionRequest } from '@dsh-keel/dsh-conversation'

export interface HeadlessArguments {
  /** The words of the task, joined. Empty if there are none. */
  task: string
  /** A lone `-` was given. */
  wantsStdin: boolean
  json: boolean
  outputSchema: string | undefined
  session: SessionRequest
}

export function parseArguments(args: readonly string[]): HeadlessArguments {
  const { request: session, rest } = takeSessionFlags(args)
  const parsed: HeadlessArguments = { task: '', wantsStdin: false, json: false, outputSchema: undefined, session }
  const words: string[] = []
  const queue = [...rest]
  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    const [flag = '', inlineValue] = arg.split(/=(.*)/s)
    if (arg === '--') words.push(...queue.splice(0))
    else if (arg === '-') parsed.wantsStdin = true
    else if (arg === '--json') parsed.json = true
    else if (flag === '--output-schema') {
      parsed.outputSchema = inlineValue ?? queue.shift()
      if (!parsed.outputSchema) throw usageError('--output-schema needs the path of a JSON Schema file.')
    } else {
      refuseUnknownFlag(arg, ['--json', '--output-schema'])
      words.push(arg)
    }
  }
  return { ...parsed, task: words.join(' ') }
}
