import { clip } from '@dsh-keel/dsh-common'
import type { Cli } from '../index.ts'
import { parseOptions, refuseExtraWords, report, runAction } from '../options.ts'
import { rehearse, requireService } from '../rehearsal.ts'
import { align } from '../table.ts'
import { call } from './call.ts'

export const usage = `Usage: dsh tools COMMAND [--preset NAME] [--profile NAME] [--patch FILE]... [--json]

  list                          The tools that a new agent sees, and their plugins. --json has the schemas
  call NAME [JSON|-] [--trace]  Call one through the real pipeline: rules, guards, the sandbox and --permission apply
                                -: read the arguments from stdin. --trace: show who handled the call, on stderr

No model is needed and no session is kept. \`call\` exits 1 if the call fails or is denied.`

const MAX_DESCRIPTION_CHARS = 70

export function run(cli: Cli): Promise<number> {
  return runAction(cli, 'tools', { list, call })
}

function list(cli: Cli, args: string[]): Promise<number> {
  const { words, options } = parseOptions('tools list', args, { preset: 'string' })
  refuseExtraWords('tools list', words, 0)
  return rehearse(cli, options.preset, async (ctx, agent) => {
    requireService(ctx, 'tools', 'tools')
    const tools = ctx.tools
      .schemas(agent)
      .map((schema) => ({ ...schema, plugin: ctx.tools.ownerOf(schema.name, agent) ?? 'unknown' }))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
    const cells = tools.map(({ name, plugin, description }) => [name, plugin, firstSentence(description)])
    report(cli, tools, cells.length > 0 ? align([['TOOL', 'PLUGIN', 'DESCRIPTION'], ...cells]) : ['No tools.'])
    return 0
  })
}

function firstSentence(text: string): string {
  return clip(
    String(text)
      .trim()
      .split(/\n|(?<=\.) /)[0]!,
    MAX_DESCRIPTION_CHARS,
  )
}
