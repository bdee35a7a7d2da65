import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'notes-tool'
export const inject: string[] = ['tools']

export function apply(ctx: Context): void {
  const notes = new Set(['shopping', 'will'])
  ctx.tools.register(
    defineTool({
      name: 'delete_note',
      description: 'Delete a note, and list those that remain.',
      parameters: { note: { type: 'string', required: true } },
      output: {
        schema: { type: 'array', items: { type: 'string' } },
        render: (_args, remaining) => [{ type: 'text', text: `Remaining: ${remaining.join(', ')}` }],
      },
      execute({ note }) {
        notes.delete(note)
        console.log(`[notes-tool] deleted ${note}`)
        return [...notes]
      },
    }),
  )
}
