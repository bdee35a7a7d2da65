// An MCP server with one tool, which tells where and with what environment the server was started.
import { createInterface } from 'node:readline'

const results = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  },
  'tools/list': { tools: [{ name: 'where', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: `${process.env.NOTE} in ${process.cwd()}` }] },
}
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line)
  const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'No such method' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
}
