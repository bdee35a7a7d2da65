import { LlmAdapter } from '@deepseek-ai/dsh-llm'

export const inject = ['llm']

class Adapter extends LlmAdapter {
  providerInfo(id) {
    return { id, name: 'From the bundle' }
  }

  async *stream() {}
}

export function apply(ctx) {
  ctx.llm.registerAdapter(['openai', 'anthropic'], new Adapter())
  // Neither host has this service here. An optional part that waits for it must not stop the boot.
  ctx.inject(['webServer'], () => {})
}
