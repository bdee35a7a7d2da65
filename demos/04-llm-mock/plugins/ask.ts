import type { Context } from '@deepseek-ai/cordis'
import { createTextMessage } from '@deepseek-ai/dsh-llm'

export const name = 'ask'
export const inject: string[] = ['llm', 'keelLaunch']

export function apply(ctx: Context): void {
  // Injecting `llm` does not wait for adapters. `ready` waits for every row.
  void ctx.keelLaunch.ready().then(async () => {
    const messages = [createTextMessage('models stream')]
    for await (const chunk of ctx.llm.stream({ provider: 'mock', model: 'mock-1', messages })) {
      console.log(JSON.stringify(chunk))
    }
  })
}
