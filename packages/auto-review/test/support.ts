import * as autoReview from '@dsh-keel/dsh-auto-review'
import { textOf } from '@dsh-keel/dsh-llm'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { start } from '../../../test/app.ts'
import { recordingBash, rows } from '../../approval/test/support.ts'

export const ALLOW = say('{"risk":"low","decision":"allow"}')
export const DENY = say('{"risk":"medium","decision":"deny","reason":"Nobody asked for that."}')

export const bash = (command) => callTool('bash', { command })

/** The four sections of a reviewer's request. */
export function briefOf({ messages }) {
  const sections = textOf(messages[0].content).split('\n\n')
  return Object.fromEntries(
    sections.map((text) => text.split(/\n(.*)/s)).map(([title, json]) => [title, JSON.parse(json)]),
  )
}

/** The agent follows `steps` and then stops. `review` answers the reviewer's requests. */
export async function setUp({ steps, review = () => ALLOW, preset = 'auto', config = {}, plugins = [] }) {
  const [ran, reviews, script] = [[], [], [...steps]]
  const model = (request) => {
    if (!autoReview.isReviewRequest(request)) return script.shift() ?? say('done')
    reviews.push(request)
    return review(briefOf(request).PENDING_ACTION.arguments, request)
  }
  const stock = rows({ permission: { defaultPreset: preset } })
  const app = await start({ plugins: [...stock, [autoReview, config], recordingBash(ran), ...plugins], model })
  return { app, ran, reviews, codes: () => app.results().map(({ code }) => code) }
}
