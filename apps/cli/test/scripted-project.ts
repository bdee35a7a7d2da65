import { expect } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

/** A project whose model makes one of `calls` in each step, and saves the start of each request. */
export function project(calls, files = {}) {
  const box = scratch({
    ...files,
    'model.yml':
      '- insert: [{ name: ./model.mjs }]\n- { id: agent-default-model, config: { provider: mock, model: m } }\n',
    'model.mjs': `
      import { appendFileSync } from 'node:fs'
      import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
      const calls = ${JSON.stringify(calls)}
      export const inject = ['llm']
      export const apply = (ctx) => void ctx.llm.registerAdapter(['mock'], new ScriptedModel(({ system, tools, messages }) => {
        appendFileSync('../requests.jsonl', JSON.stringify({ system, tools, messages: messages.map(({ content }) => content) }) + '\\n')
        const call = calls[messages.filter(({ role }) => role === 'assistant').length]
        return call ? callTool(...call) : say('done')
      }))`,
  })
  const args = ['--profile', 'headless', '--patch', 'model.yml', '--json']
  const run = async (more = [], options) => {
    const { code, stdout, stderr } = await box.dsh([...args, ...more, 'go'], options)
    expect(code, stderr).toBe(0)
    return linesOf(stdout)
  }
  return { ...box, args, run, requests: () => linesOf(box.read('../requests.jsonl')) }
}

const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
