// The host half of a plugin that uses each way in which real plugins talk to their browser half.
import { defineTool } from '@deepseek-ai/dsh-tools'
import { TypertRemoteService } from '@deepseek-ai/dsh-typert-protocol'
import Schema from '@deepseek-ai/schemastery'

export const inject = ['webServer', 'connection', 'settings', 'tools', 'commands', 'typert', 'sessionProjections']

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
const OWN_PAGE = '<script type="module" src="/notes/outer.js"></script>'
const INNER_SCRIPT = 'fetch("/notes/text").then(async (r) => parent.postMessage(await r.text()))'
const ANSWERS = {
  '/notes/text': ['text/plain', 'by route'],
  '/notes/picture': ['image/svg+xml', PICTURE],
  '/notes/events': ['text/event-stream', 'data: by events\n\n'],
  '/notes/background': ['image/svg+xml', PICTURE],
  '/notes/outer.js': ['text/javascript', 'import "./inner.js"'],
  '/notes/inner.js': ['text/javascript', INNER_SCRIPT],
  '/notes/page': ['text/html', OWN_PAGE],
}

class Notes extends TypertRemoteService {
  shout = (text) => text.toUpperCase()
}

export function apply(ctx) {
  const handler = ({ url }, response) =>
    response.writeHead(200, { 'content-type': ANSWERS[url][0] }).end(ANSWERS[url][1])
  ctx.webServer.register({ kind: 'prefix', path: '/notes', handler })
  ctx.webServer.tapIndex((html) =>
    html.replace('<head>', '<head><script>window.tapped = __ModuleLoader__.load && "by tap"</script>'),
  )
  ctx.connection.rpc.handle('/notes-rpc', (endpoint, payload) => ({ ok: true, value: `${endpoint} ${payload}` }))
  ctx.settings.register('notes', Schema.object({ colour: Schema.string().default('red') }))
  ctx.commands.register({ name: 'pin', description: 'Pins', handler: () => ({ kind: 'success', text: 'by command' }) })

  const count = (turns, { type }) => (type === 'turn/end' ? turns + 1 : turns)
  ctx.sessionProjections.register({
    key: 'turns',
    stateVersion: 1,
    init: () => 0,
    apply: count,
    view: (turns) => turns,
  })

  void new Notes(ctx, 'notes')
  const codec = { mode: 'src-json' }
  const parameters = [{ name: 'text', wire: 'text', source: 'json', codec }]
  const shout = { id: 'shout', service: 'notes', namespace: 'notes', method: 'shout', parameters, result: codec }
  const invocations = [{ ...shout, invocation: { kind: 'direct' } }]
  ctx.typert.register({ package: '@test/notes', face: 'host', schemas: [], model: {}, invocations })

  ctx.tools.register(
    defineTool({
      name: 'note',
      description: 'Takes a note',
      parameters: { text: { type: 'string', required: true } },
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      execute: ({ text }) => `noted ${text}`,
    }),
  )
}
