import type { Context } from '@deepseek-ai/cordis'
import { textOf } from '@deepseek-ai/dsh-llm'
import { isReviewRequest } from '@dsh-keel/dsh-auto-review'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

const DENY = { risk: 'medium', decision: 'deny', reason: 'The user did not authorise running it.' }
const ALLOW = { risk: 'medium', decision: 'allow' }

/** One model plays both parts: the agent and its reviewer. */
export function apply(ctx: Context): void {
  const model = new ScriptedModel((request) => {
    const { content } = request.messages.at(-1)!
    if (isReviewRequest(request)) return say(JSON.stringify(textOf(content).includes('I authorize') ? ALLOW : DENY))
    if (content[0]?.type === 'tool-result') return say(`The tool said: ${textOf(content[0].content)}`)
    return callTool('mystery', { secret: 'hidden-input' }, 'auto-review-denied-call')
  })
  ctx.llm.registerAdapter(['deepseek-official'], model)
}
