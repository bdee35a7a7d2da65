// An MCP server whose tools have awkward names and habits.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const names = ['a.b', 'a_b', 'long'.repeat(20), 'taken', 'hang', 'crash', 'grow', 'pid', 'odd', 'huge']
const SLOPPY = [
  { name: 'bare', description: null, inputSchema: {}, outputSchema: { type: 'object', $ref: '#/nowhere' } },
  { name: 'broken', inputSchema: { type: 'string' } },
]
const server = new Server({ name: 'awkward', version: '1' }, { capabilities: { tools: { listChanged: true } } })

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const page = params?.cursor ? names.slice(2) : names.slice(0, 2)
  return {
    tools: [
      ...page.map((name) => ({ name, inputSchema: { type: 'object' } })),
      ...(process.argv[2] === 'sloppy' && !params?.cursor ? SLOPPY : []),
    ],
    nextCursor: params?.cursor ? undefined : 'more',
  }
})
// Not `setRequestHandler`, which would check the results.
server.fallbackRequestHandler = async ({ params: { name } }) => {
  if (name === 'odd') return { content: [{ type: 'video' }, { type: 'text', text: 'rest' }] }
  if (name === 'huge') return { content: [{ type: 'text', text: 'x'.repeat(11 * 2 ** 20) }] }
  if (name === 'hang') await new Promise(() => {})
  if (name === 'crash') process.exit(1)
  if (name === 'grow' && names.push('grown')) await server.sendToolListChanged()
  return { content: [{ type: 'text', text: name === 'pid' ? `${process.pid}` : name }] }
}
await server.connect(new StdioServerTransport())
