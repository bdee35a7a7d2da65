import { createHost, defineTool } from '@dsh-keel/dsh'
import * as mockModel from './plugins/mock-model.mjs'

const stock = defineTool({
  name: 'stock',
  description: 'How many of an item are in stock.',
  parameters: { item: { type: 'string', required: true } },
  output: { schema: { type: 'number' }, render: (_args, amount) => [{ type: 'text', text: String(amount) }] },
  execute: async ({ item }) => ({ anchors: 7 })[item] ?? 0,
})

const host = await createHost({
  home: '.dsh-home',
  patches: ['ask.patch.yml'],
  plugins: [mockModel],
  model: 'mock/mock-1',
  tools: [stock],
  onApproval(prompt) {
    console.log(`[asked] ${prompt.title}`)
    return true
  },
})
try {
  const chat = await host.open()
  chat.subscribe((event) => {
    if (event.type === 'log' && event.event.type === 'tool/call') console.log(`[call] ${event.event.data.arguments}`)
  })
  const schema = { type: 'object', properties: { inStock: { type: 'number' } }, required: ['inStock'] }
  const { value, reason } = await chat.run('How many anchors are in stock?', { schema })
  console.log(reason.kind, value)
} finally {
  await host.close()
}
