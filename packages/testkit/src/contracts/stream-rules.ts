import assert from 'node:assert/strict'
import type { StreamChunk } from '@dsh-keel/dsh-llm'

/** Holds a successful stream to the protocol, more strictly than the loop does. */
export function assertWellFormed(chunks: readonly StreamChunk[]): void {
  const types = chunks.map(({ type }) => type)
  const [usage, finish] = chunks.slice(-2)
  assert.ok(usage?.type === 'usage' && finish?.type === 'finish', `A stream ends with usage, then finish: ${types}`)
  assert.equal(types.indexOf('finish'), types.length - 1, 'A stream has one finish.')
  for (const [key, tokens] of Object.entries({ inputTokens: NaN, outputTokens: NaN, ...(usage.usage as object) })) {
    const isAbsent = tokens === undefined && !/^(?:in|out)put/.test(key)
    assert.ok(isAbsent || (Number.isInteger(tokens) && tokens >= 0), `usage.${key} is a count, not ${tokens}.`)
  }

  const started = new Set<number>()
  /** What has been streamed of each open block. */
  const open = new Map<number, string>()
  for (const chunk of chunks) {
    if (chunk.type === 'usage' || chunk.type === 'finish') continue
    const { index } = chunk
    if (chunk.type === 'block-start') {
      assert.ok(!started.has(index), `Block ${index} starts twice.`)
      started.add(index)
      open.set(index, '')
      continue
    }
    const streamed = open.get(index)
    assert.ok(streamed !== undefined, `A ${chunk.type} came for block ${index}, which is not open.`)
    if (chunk.type !== 'block-end') {
      open.set(index, streamed + (chunk.type === 'tool-call-delta' ? chunk.argumentsDelta : chunk.text))
      continue
    }
    const { block } = chunk
    const whole = block.type === 'tool-call' ? block.arguments : 'text' in block ? block.text : ''
    if (streamed) assert.equal(whole, streamed, `Block ${index} must end as the sum of its deltas.`)
    open.delete(index)
  }
  assert.deepEqual([...open.keys()], [], 'Every block that starts must end.')
}
