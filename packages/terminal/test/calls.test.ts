import { cardOf, SessionView, type CallEntry } from '@dsh-keel/dsh-session-view'
import { expect, it } from 'vitest'
import { liveCallLine, renderCall } from '../src/show/calls.ts'
import { plainText } from '../src/text/line.ts'

it("shows a call's own time without the wait for its approval, while it runs and afterwards", () => {
  const view = new SessionView([
    { type: 'tool/call', time: 0, data: { callId: 'c', name: 'build', arguments: '{}' } },
    { type: 'approval/asked', time: 0, data: { id: 'a', callId: 'c' } },
    { type: 'approval/decided', time: 10_000, data: { id: 'a', outcome: 'allowed-once' } },
  ])
  const call = view.entries[0] as CallEntry
  expect(plainText(liveCallLine(call, cardOf(call), 80, 13_000))).toContain('build · 3.0 s')
  view.apply({ type: 'tool/result', time: 15_000, data: { message: { content: [{ toolCallId: 'c', content: [] }] } } })
  expect(renderCall(call, cardOf(call), 80).map(plainText)).toEqual(['✓ build · 5.0 s'])
})
