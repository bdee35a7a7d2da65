import { displayText } from '@dsh-keel/dsh-session-view'
import type { ContentBlock, Message } from '@dsh-keel/dsh-llm'
import type { VNode } from 'preact'

/** Messages as the model got them, block by block and unformatted. */
export function Messages({ messages, tone = '' }: { messages: readonly Message[]; tone?: string }): VNode {
  return (
    <>
      {messages.map(({ role, source, content }) => (
        <div class={`message ${tone}`}>
          <small>
            <strong>{source.kind === 'tool' ? 'tool' : role}</strong> {source.kind === 'plugin' && source.plugin}
            {source.kind === 'tool' && source.callId}
          </small>
          {content.map((block) => (
            <pre class={block.type} tabIndex={0}>
              {textOf(block)}
            </pre>
          ))}
        </div>
      ))}
    </>
  )
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
    case 'reasoning':
      return block.text
    case 'tool-call':
      return `${block.name}(${block.arguments})`
    case 'tool-result':
      return displayText(block.content)
    default:
      return `[${block.type}]`
  }
}
