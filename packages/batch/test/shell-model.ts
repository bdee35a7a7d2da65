// A model for batches, whose tasks come in any order: it runs each line of the task that starts with "$ ".
import type { RecordedRequest, ServerReply } from '@dsh-keel/dsh-testkit/strict-server'

interface WireMessage {
  role: string
  content?: unknown
}

export function shellModel({ body }: RecordedRequest): ServerReply {
  const messages = body.messages as WireMessage[]
  const said = messages.flatMap(({ role, content }) => (role === 'user' ? [textOf(content)] : [])).join('\n')
  const results = messages.filter(({ role }) => role === 'tool')
  const command = [...said.matchAll(/^\$ (.*)$/gm)][results.length]?.[1]
  if (command) return { calls: [{ name: 'bash', arguments: { command, description: 'Run the next line' } }] }
  return { text: `Done. ${textOf(results.at(-1)?.content)}`.trim() }
}

function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map(({ text }) => text ?? '').join('\n') : String(content ?? '')
}
