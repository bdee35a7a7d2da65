// PLACEHOLDER: not built yet.
import type { Cli } from '../index.ts'

export const usage = 'Usage: dsh sandbox'

export async function run(cli: Cli): Promise<number> {
  cli.say('This command is not built yet.')
  return 1
}
