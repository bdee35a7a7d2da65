// Runs in the sandbox in place of ssh. It hands git's request to Keel's gateway, which runs the real ssh outside the
// sandbox, where the user's keys are.
import { Agent, request } from 'node:http'

const args = process.argv.slice(2)
const [login = '', command = ''] = args.slice(-2)
const query = new URLSearchParams({ login, command, protocol: process.env.GIT_PROTOCOL ?? '' })
if (args.includes('-p')) query.set('port', args[args.indexOf('-p') + 1])

function exit(code, message) {
  process.stderr.write(message, () => process.stdout.write('', () => process.exit(code)))
}

// The default agent may be set to use the proxy variables, and would hold back the request's body.
const sent = request(`${process.env.DSH_GIT_GATEWAY}/ssh?${query}`, { method: 'POST', agent: new Agent() })
sent.on('error', (error) => exit(255, `The sandbox's gateway for git failed: ${error.message}\n`))
sent.on('response', (response) => {
  const isStarted = response.statusCode === 200
  if (isStarted) process.stdin.pipe(sent)
  response.pipe(isStarted ? process.stdout : process.stderr, { end: false })
  response.on('close', () => {
    const { 'exit-code': code = 255, stderr = '' } = response.trailers
    exit(Number(code), Buffer.from(stderr, 'base64'))
  })
})
sent.flushHeaders()
