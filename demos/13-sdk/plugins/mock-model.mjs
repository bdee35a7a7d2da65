// A model that needs no key. It calls the tool `stock` if there is one, and answers with the result as JSON.
import { LlmAdapter } from '@dsh-keel/dsh'

export const name = 'mock-model'
export const inject = ['llm']

class MockModel extends LlmAdapter {
  async *stream({ messages, tools = [] }) {
    const result = messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool-result')
    const block =
      !result && tools.some((tool) => tool.name === 'stock')
        ? { type: 'tool-call', id: 'call-1', name: 'stock', arguments: '{"item":"anchors"}' }
        : { type: 'text', text: result ? `{"inStock": ${result.content[0].text}}` : 'I have no stock tool here.' }
    yield { type: 'block-start', index: 0, blockType: block.type }
    yield { type: 'block-end', index: 0, block }
    yield { type: 'finish', reason: { kind: block.type === 'text' ? 'stop' : 'tool-calls' } }
  }
}

export function apply(ctx) {
  ctx.llm.registerAdapter(['mock'], new MockModel())
}
