// An MCP server whose tools have awkward names and habits.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const names = ['a.b', 'a_b', 'long'.repeat(20), 'taken', 'hang', 'crash', 'grow', 'pid', 'odd', 'huge']
const SLOPPY = [
  { name: 'bare', description: null, inputSchema: {}, outputSchema: { type: 'object', $ref: '#/nowhere' } },
  { name: 'any', inputSchema: { type: 'object', properties: { v: true } } },
  { name: 'button', inputSchema: { type: 'object' }, _meta: { ui: { visibility: ['app'] } } },
  { name: 'broken', inputSchema: { type: 'string' } },
]
// The cursor of the second page, and what stands in that page for the next one.
const CURSORS = { null: ['more', null], empty: ['', undefined], 'empty-at-end': ['more', ''] }
const [second, end] = CURSORS[process.argv[2]] ?? ['more', undefined]
const server = new Server({ name: 'awkward', version: '1' }, { capabilities: { tools: { listChanged: true } } })

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const isSecond = params?.cursor === second
  const page = isSecond ? names.slice(2) : names.slice(0, 2)
  return {
    tools: [
      ...page.map((name) => ({ name, inputSchema: { type: 'object' } })),
      ...(process.argv[2] === 'sloppy' && !isSecond ? SLOPPY : []),
    ],
    nextCursor: isSecond ? end : second,
  }
})
// Not `setRequestHandler`, which would check the results.
server.fallbackRequestHandler = async ({ params: { name } }) => {
  if (name === 'odd') return { content: [{ type: 'video' }, { type: 'text', text: 'rest' }] }
  if (name === 'bare')
    return { content: [{ type: 'text', text: name, annotations: null }], structuredContent: { id: 7 }, isError: null }
  if (name === 'huge') return { content: [{ type: 'text', text: 'x'.repeat(11 * 2 ** 20) }] }
  if (name === 'hang') await new Promise(() => {})
  if (name === 'crash') process.exit(1)
  if (name === 'grow' && names.push('grown')) await server.sendToolListChanged()
  return { content: [{ type: 'text', text: name === 'pid' ? `${process.pid}` : name }] }
}
await server.connect(new StdioServerTransport())
