// A small language server that sends diagnostics unasked, as many do. Each line with BAD is an error.
// Other words in a file make it misbehave.
const { existsSync, writeFileSync } = require('node:fs')
const { createMessageConnection } = require('vscode-jsonrpc/node')

const rpc = createMessageConnection(process.stdin, process.stdout)

async function check({ uri, version }, text) {
  if (text.includes('CRASH')) return process.stderr.write('out of luck\n', () => process.exit(3))
  if (text.includes('GARBLE')) return process.stdout.write('Content-Length: 3\r\n\r\nnot JSON')
  while (text.includes('SLOW') && !existsSync('go')) await new Promise((resolve) => setTimeout(resolve, 20))
  const diagnostics = text.split('\n').flatMap((content, line) => {
    const start = { line, character: 0 }
    const severity = content.includes('BAD') ? 1 : content.includes('ODD') ? 2 : undefined
    return severity ? [{ range: { start, end: start }, severity, message: content }] : []
  })
  await rpc.sendNotification('textDocument/publishDiagnostics', { uri, version, diagnostics })
}

rpc.onRequest('initialize', () => ({ capabilities: {} }))
rpc.onNotification('textDocument/didOpen', ({ textDocument }) => check(textDocument, textDocument.text))
rpc.onNotification('textDocument/didChange', ({ textDocument, contentChanges }) =>
  check(textDocument, contentChanges[0].text),
)
rpc.onRequest('textDocument/definition', () => new Promise(() => {}))
rpc.onRequest('textDocument/hover', () => {
  try {
    writeFileSync('by-server', '')
  } catch {
    // The test looks for the file.
  }
  return { contents: [`process ${process.pid}`, { language: 'text', value: `proxy "${process.env.HTTPS_PROXY}"` }] }
})
rpc.listen()
