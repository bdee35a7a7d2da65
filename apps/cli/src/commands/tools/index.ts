import { align, defineAction, FRONT_END_FLAGS, report, type Command } from '@dsh-keel/dsh-command-line'
import { clip } from '@dsh-keel/dsh-common'
import type { Cli } from '../../cli.ts'
import { rehearse, requireService } from '@dsh-keel/dsh-host/rehearsal'
import { call } from './call.ts'

const { preset } = FRONT_END_FLAGS

export const command: Command<Cli> = {
  defaultAction: 'list',
  help: 'No model is needed and no session is kept. `call` exits 1 if the call fails or is denied.',
  actions: {
    list: defineAction({
      help: 'The tools that a new agent sees, and their plugins. --json has the schemas',
      flags: { preset },
      run: (cli, { flags }) => list(cli, flags),
    }),
    call: defineAction({
      words: 'NAME [JSON|-]',
      needs: "a tool's name. `dsh tools list` shows them",
      help: 'Call one through the real pipeline: rules, guards, the sandbox and --permission apply\n- reads the arguments from stdin',
      flags: { preset, trace: { help: 'Show who handled the call, on stderr' } },
      run: (cli, { words, flags }) => call(cli, words, flags),
    }),
  },
}

const MAX_DESCRIPTION_CHARS = 70

function list(cli: Cli, options: { preset?: string }): Promise<number> {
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
