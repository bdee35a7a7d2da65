import type { Context } from '@deepseek-ai/cordis'
import { textOf } from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-tools'

export const name = 'narrator'
export const inject: string[] = ['tools']

const MARKER = /\[(sandbox: file access denied|exit code:).*?\]/

/** Prints each call as a front end would title it, and how it ended. */
export function apply(ctx: Context): void {
  ctx.on('tools/result', (exec, result) => {
    const title = ctx.tools.get(exec.name)?.presentCall?.(exec.arguments)?.title
    const outcome = result.isError ? result.error.info?.code : (MARKER.exec(textOf(result.content))?.[0] ?? 'ok')
    console.log(`[${exec.name}] ${title} -> ${outcome}`)
  })
}
