import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'

export const name = 'hello'

export interface Config {
  who: string
}

export const Config: Schema<Config> = Schema.object({
  who: Schema.string().default('world'),
})

export function apply(ctx: Context, { who }: Config): void {
  ctx.effect(() => {
    console.log(`[hello] Hello, ${who}!`)
    return () => console.log(`[hello] Goodbye, ${who}.`)
  })
}
