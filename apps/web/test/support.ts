import { mkdtempSync, rmSync } from 'node:fs'
import { request as httpRequest } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import ApprovalService from '@dsh-keel/dsh-approval'
import PermissionPresetService from '@dsh-keel/dsh-approval/permission'
import UserQuestionService from '@dsh-keel/dsh-approval/questions'
import * as askUser from '@dsh-keel/dsh-approval/tool-ask-user'
import CommandRuntime from '@dsh-keel/dsh-commands'
import SandboxPolicyService from '@dsh-keel/dsh-sandbox-policy'
import JsonlSessionPersistence from '@dsh-keel/dsh-session-persistence-jsonl'
import { onTestFinished } from 'vitest'
import { aborted, deferred, start } from '../../../test/app.ts'
import * as web from '../src/index.ts'

/** Mounts the server over a real store, with approvals, questions and commands. */
export async function startWeb({ plugins = [], ...options } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'dsh-web-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const draftsDir = mkdtempSync(join(tmpdir(), 'dsh-drafts-'))
  onTestFinished(() => rmSync(draftsDir, { recursive: true, force: true, maxRetries: 3 }))
  const stock = [
    [JsonlSessionPersistence, { root }],
    CommandRuntime,
    [SandboxPolicyService, {}],
    ApprovalService,
    PermissionPresetService,
    UserQuestionService,
    askUser,
  ]
  const app = await start({ ...options, plugins: [...stock, ...plugins] })
  const fiber = await app.use(web, { port: 0, cwd: app.cwd, draftsDir })
  return { ...app, root, fiber, ...client(app.ctx.webPage.url) }
}

/** Talks to the server at the address that it printed. */
export function client(url) {
  const { origin, searchParams } = new URL(url)
  const token = searchParams.get('token')
  const authorization = `Bearer ${token}`

  /** Unlike `fetch`, it sends exactly the path and the headers that it is given. */
  const raw = (path, { method = 'GET', headers = { authorization }, body } = {}) =>
    new Promise((resolve, reject) => {
      const request = httpRequest(origin, { path, method, headers }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString()
        resolve({ status: response.statusCode, headers: response.headers, text })
      })
      request.on('error', reject).end(body)
    })
  const api = async (path, body, method = body ? 'POST' : 'GET') => {
    const { status, text } = await raw(`/api/${path}`, { method, body: body && JSON.stringify(body) })
    return status === 200 ? JSON.parse(text) : { status, ...JSON.parse(text).error }
  }
  /** Reads a session's stream until `test` holds of what it has said so far. */
  const until = async (id, test) => {
    const response = await fetch(`${origin}/api/sessions/${id}/stream`, { headers: { authorization } })
    const rows = []
    let buffer = ''
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const lines = (buffer + text).split('\n')
      buffer = lines.pop()
      for (const update of lines.map((line) => JSON.parse(line))) {
        if (update.error) return update
        for (const row of update.rows) rows[row.index] = row
        if (test({ ...update.state, rows })) return { ...update.state, rows }
      }
    }
    throw new Error('The stream ended.')
  }
  const idle = (id) => until(id, ({ activity }) => activity === 'idle')
  return { url, origin, token, raw, api, until, idle }
}

/** A reply that streams `head`, and `tail` once it is let go. */
export function pausedReply(head, tail = '') {
  const gate = deferred()
  async function* stream({ signal }) {
    yield { type: 'text-delta', index: 0, text: head }
    await Promise.race([gate.promise, aborted(signal)])
    if (signal.aborted) return
    yield { type: 'text-delta', index: 0, text: tail }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
  return Object.assign(stream, { finish: gate.resolve })
}

export const askFirst = (ctx) => void ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'Ask first.' }))
