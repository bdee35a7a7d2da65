// Runs a command while two servers on the loopback stand for the web: a site, and a SearXNG that knows it.
// In the command's arguments, SITE becomes the site's host and port.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

async function serve(type, body) {
  const server = createServer((_request, response) => response.writeHead(200, { 'content-type': type }).end(body))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `localhost:${server.address().port}`
}

const site = await serve('text/html', readFileSync('site/tides.html'))
const results = [{ url: `http://${site}/tides.html`, title: 'Tides', content: 'High water for each day' }]
const search = await serve('application/json', JSON.stringify({ results }))

const [command, ...args] = process.argv.slice(2).map((word) => (word === 'SITE' ? site : word))
const env = { ...process.env, SEARXNG_URL: `http://${search}`, DSH_HOME: `${process.cwd()}/.dsh-home` }
const [code] = await once(spawn(command, args, { env, stdio: 'inherit' }), 'exit')
process.exitCode = code ?? 1
