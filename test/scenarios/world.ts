import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, onTestFinished, vi } from 'vitest'
import { scratch } from '../support/index.ts'

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 })

const ASK_BEFORE_WRITING = '- id: tool-rules\n  config: { rules: [{ action: ask, tool: write }] }\n'

/**
 * What a scenario and its front end share: a workspace, a home and a model server. A reply in the script may be a
 * promise, which keeps that request open until the scenario settles it.
 */
export async function createWorld(script, files = scratch()) {
  const replies = [...script]
  const model = await startStrictServer({ script: () => replies.shift() ?? { text: 'Out of script.' } })
  onTestFinished(model.close)
  files.write({
    'note.txt': 'The code word is marmalade.\n',
    [join(files.dshHome, 'cordis.patch.yml')]: ASK_BEFORE_WRITING,
  })

  /** The stored logs, oldest first. Each starts with its header. */
  const logs = () => {
    const root = join(files.dshHome, 'sessions')
    return readdirSync(root, { recursive: true })
      .filter((path) => path.endsWith('.jsonl'))
      .map((path) =>
        readFileSync(join(root, path), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      )
      .sort(([a], [b]) => a.createdAt - b.createdAt)
  }
  const logged = (type) =>
    logs()
      .at(-1)
      .filter((event) => event.type === type)
      .map(({ data }) => data)
  return {
    files,
    logs,
    logged,
    env: { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'key' },
    /** Waits for the model's request with this number, counted from 1, and returns its body. */
    request: (number) => eventually(() => model.requests[number - 1].body),
    /** What the person has said to the model in the latest session. */
    said: () =>
      logged('user/message')
        .filter(({ source }) => source.kind === 'user')
        .map(({ content }) => content[0].text),
    /** Waits until the latest session's turns have ended in these ways. */
    turnsEnded: (...kinds) =>
      eventually(() => expect(logged('turn/end').map(({ reason }) => reason.kind)).toEqual(kinds)),
  }
}
