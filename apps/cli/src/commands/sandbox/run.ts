import { constants } from 'node:os'
import { denialForUser } from '@dsh-keel/dsh-sandbox'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import type { Cli } from '../../cli.ts'
import { bootSandbox } from './services.ts'

/** `dsh sandbox run` */
export async function runInSandbox(cli: Cli, words: readonly string[]): Promise<number> {
  const { shell, policy } = await bootSandbox(cli)
  let streamed = false
  const child = await shell.start(
    shell.resolve({
      command: (words.length === 1 ? words : words.map(shellQuote)).join(' '),
      workdir: process.cwd(),
      sandboxPolicy: policy,
      signal: cli.signal,
      attach(stream, chunk) {
        streamed = true
        // A slow reader holds the command back, as in any pipeline.
        return new Promise((resolve) => process[stream].write(chunk, resolve))
      },
    }),
  )
  await child.done
  // Another executor may not stream.
  if (!streamed) process.stdout.write(child.readOutput().delta)
  if (child.sandbox?.runnerFailed) cli.say('The sandbox failed to start, so the command did not run.')
  if (child.sandbox?.denial) cli.say(denialForUser(child.sandbox.denial, policy))
  return child.exitCode ?? (child.signal ? 128 + constants.signals[child.signal] : 1)
}
