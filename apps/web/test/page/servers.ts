import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { onTestFinished } from 'vitest'
import { scratch } from '../../../../test/support/index.ts'
import { atEndOfFile, openPage } from '../browser.ts'
import { client, startWeb } from '../support.ts'

const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\S+(?=\n)/
const SHARED_PATCH = `
- id: tool-rules
  config:
    rules:
      - { action: ask, tool: edit, args: { file_path: 'guarded*' } }
      - { action: ask, tool: bash, args: { command: 'git version *' } }
`

/** A reply of the model that makes one call. */
export const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] })
export const bash = (command, rest) => call('bash', { command, description: 'A step of the test', ...rest })
export const ask = (...questions) =>
  call('ask_user_question', { questions: questions.map((question, place) => ({ id: `q${place}`, question })) })
/** A reply that never comes. */
export const silence = new Promise(() => {})

/** The server in the test's own process, for a test that mounts plugins or streams a reply piece by piece. */
export async function openWeb(options, pageOptions) {
  const web = await startWeb(options)
  return { ...web, ...(await openPage(web.url, pageOptions)) }
}

/** A folder for the built `dsh`, with the stock profile. `script` is the model's replies, or a function that makes each. */
export async function workspace(script, files, atEnd = onTestFinished) {
  const model = await startStrictServer({ script: asFunction(script) })
  atEnd(model.close)
  const dir = scratch(files, atEnd)
  const env = { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'key' }
  const serve = async (args = [], { port = 0, ...options } = {}) => {
    const dsh = dir.start(['web', '--no-open', '--port', String(port), ...args], { env, ...options })
    const [url] = await dsh.waitFor(ADDRESS)
    const stop = (signal = 'SIGINT') => (dsh.child.kill(signal), dsh.done)
    /** The next server has the same port, and so the same storage in the browser, but another token. */
    const restart = async (signal) => (await stop(signal), serve(args, { ...options, port: new URL(url).port }))
    return { ...dsh, ...client(url), stop, restart }
  }
  /** What the model was last sent, as text. */
  const lastRequest = () => JSON.stringify(model.requests.at(-1).body.messages)
  return { dir, env, model, serve, lastRequest }
}

let shared
let sharedScript

/**
 * Opens the page of the one built `dsh web` that a file's tests share unless they stop or configure theirs. It asks before
 * an edit of `guarded*` and before `git version`. Each test finds it without sessions or drafts.
 */
export async function openDsh(script, files = {}, pageOptions = {}) {
  sharedScript = asFunction(script)
  const server = await (shared ??= startShared())
  const { dir, api, model, url } = server
  dir.write(files)
  const before = model.requests.length
  onTestFinished(async () => {
    for (const { id } of (await api('sessions')).sessions) await api(`sessions/${id}`, undefined, 'DELETE')
    for (const name of ['drafts', 'grants']) rmSync(join(dir.dshHome, name), { recursive: true, force: true })
  })
  return { ...server, requestCount: () => model.requests.length - before, ...(await openPage(url, pageOptions)) }
}

async function startShared() {
  const place = await workspace((request) => sharedScript(request), { '../ask.yml': SHARED_PATCH }, atEndOfFile)
  return { ...place, ...(await place.serve(['--patch', '../ask.yml'])) }
}

function asFunction(script) {
  if (typeof script === 'function') return script
  const replies = [...script]
  return () => replies.shift() ?? { status: 400, message: 'The script has no more replies.' }
}
