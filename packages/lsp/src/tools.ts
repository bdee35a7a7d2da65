// Every run loads this file, so the work is in `query.ts` and `after-edit.ts`.
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { onUnwrapped, placesOf } from '@dsh-keel/dsh-common'
import { defineTool } from '@dsh-keel/dsh-tools'
import { findServer, STOCK_SERVERS } from './catalog.ts'
import type { FileChange } from './types.ts'

export interface Config {
  /** Whether to tell the model of the errors that an `edit` or `write` introduces. */
  checkEdits: boolean
  /** How long the result of an edit waits for them. */
  editWaitMs: number
}

export const name = 'tool-lsp'
export const inject: string[] = ['tools']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  checkEdits: Schema.boolean().default(true),
  editWaitMs: Schema.natural().default(3000),
})

/** Registers `lsp`, and adds the errors that an edit introduces to its result. */
export function apply(ctx: Context, { checkEdits, editWaitMs }: Config): void {
  ctx.tools.register(
    defineTool({
      name: 'lsp',
      description:
        "Ask a language server for a symbol's definition, references, implementations, or type and docs (hover). Unlike grep, it follows imports and types.",
      onDemand: true,
      parameters: {
        operation: {
          type: 'string',
          required: true,
          enum: ['goToDefinition', 'findReferences', 'goToImplementation', 'hover'],
        },
        file_path: { type: 'string', required: true },
        line: { type: 'integer', required: true, description: 'From 1.' },
        symbol: { type: 'string', description: 'The name on that line. Give this or character.' },
        character: { type: 'integer', description: 'From 1.' },
      },
      output: {
        schema: { type: 'object', additionalProperties: true },
        render: (_args, { text }) => [{ type: 'text', text: String(text) }],
      },
      isConcurrencySafe: () => true,
      execute: async (args, exec) => (await import('./query.ts')).runQuery(ctx, args, exec),
      presentCall: ({ operation, file_path: path, line, symbol }) => ({
        card: 'generic',
        title: `${operation} ${symbol ? `${symbol} at ` : ''}${path}:${line}`,
        kind: 'search',
        locations: [{ path, line }],
      }),
    }),
  )
  if (!checkEdits) return

  let checker: Promise<import('./after-edit.ts').EditChecker> | undefined
  onUnwrapped(ctx, 'tools/post-execute', (exec, result, next) => {
    // The model never sees the result of a call that a program made.
    if ((exec.name !== 'edit' && exec.name !== 'write') || exec.parent || result.isError) return next()
    const change = result.value as Partial<FileChange> | null
    if (typeof change?.path !== 'string' || typeof change.after !== 'string') return next()
    // A row that is configured is awake. Otherwise nothing more is loaded unless a stock server is installed.
    const { cwd, env } = placesOf(ctx)
    const root = (exec.agent as Agent | undefined)?.session.header.cwd ?? cwd
    if (!ctx.get('lsp') && !findServer(STOCK_SERVERS, change.path, root, env.PATH)) return next()
    checker ??= import('./after-edit.ts').then(({ EditChecker }) => new EditChecker(ctx, editWaitMs))
    return checker.then(async (loaded) => loaded.addErrors(exec, change as FileChange, result, await next()))
  })
}
