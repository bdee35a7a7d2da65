// An MCP server that speaks only the revision 2026-07-28.
import { Server } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

/** Makes the factory that the SDK wants. `announce` tells the client that the tools have changed. */
export function modernServer(announce) {
  const region = { type: 'string', 'x-mcp-header': 'Region' }
  const tools = [
    { name: 'where', inputSchema: { type: 'object', properties: { region } } },
    { name: 'grow', inputSchema: { type: 'object' } },
  ]
  return () => {
    const server = new Server({ name: 'modern', version: '1' }, { capabilities: { tools: { listChanged: true } } })
    server.setRequestHandler('tools/list', () => ({ tools, nextCursor: null }))
    server.setRequestHandler('tools/call', async ({ params }) => {
      if (params.name === 'where')
        return { content: [{ type: 'text', text: 'Found it.' }], structuredContent: [params.arguments.region] }
      tools.push({ name: 'grown', inputSchema: { type: 'object' } })
      await announce(server)
      return { content: [] }
    })
    return server
  }
}

if (process.argv[2] === 'stdio')
  serveStdio(
    modernServer((server) => server.sendToolListChanged()),
    { legacy: 'reject' },
  )
