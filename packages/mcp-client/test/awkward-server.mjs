// An MCP server whose tools have awkward names and habits.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'

const names = ['a.b', 'a_b', 'long'.repeat(20), 'taken', 'hang', 'crash', 'grow', 'pid']
const server = new Server({ name: 'awkward', version: '1' }, { capabilities: { tools: { listChanged: true } } })

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const page = params?.cursor ? names.slice(2) : names.slice(0, 2)
  return {
    tools: page.map((name) => ({ name, inputSchema: { type: 'object' } })),
    nextCursor: params?.cursor ? undefined : 'more',
  }
})
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name } }) => {
  if (name === 'hang') await new Promise(() => {})
  if (name === 'crash') process.exit(1)
  if (name === 'grow' && names.push('grown')) await server.sendToolListChanged()
  return { content: [{ type: 'text', text: name === 'pid' ? `${process.pid}` : name }] }
})
await server.connect(new StdioServerTransport())
