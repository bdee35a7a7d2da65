import { createHash } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { isRecord } from '@dsh-keel/dsh-common'
import { FsError, type FsObservation, type FsTarget } from '@dsh-keel/dsh-fs'
import { sessionPolicy } from './access.ts'

/** Identifies a text in the log. A version could not: it changes when the workspace is copied or restored. */
export class Digest {
  readonly #hash = createHash('sha256')

  add(text: string): this {
    this.#hash.update(text)
    return this
  }

  finish(): string {
    return this.#hash.digest('hex').slice(0, 32)
  }
}

/** What one agent knows of the files. */
interface Knowledge {
  /** By target key, since this process began. */
  readonly seen: Map<string, FsObservation>
  /** Digests by display path, from the log of a resumed or forked session. */
  logged?: Map<string, string>
}

/** The read-before-change rule: a file may be changed only as its agent last saw it. */
export function guardChanges(ctx: Context): void {
  const byAgent = new WeakMap<Agent, Knowledge>()
  const agentless: Knowledge = { seen: new Map() }
  const agentOf = (actor: object | undefined): Agent | undefined => (actor as { agent?: Agent } | undefined)?.agent

  const knowledgeOf = (agent: Agent | undefined): Knowledge => {
    if (agent && !byAgent.has(agent)) byAgent.set(agent, { seen: new Map() })
    return agent ? byAgent.get(agent)! : agentless
  }

  const lastSeen = async (target: FsTarget, actor: object | undefined): Promise<FsObservation | undefined> => {
    const agent = agentOf(actor)
    const knowledge = knowledgeOf(agent)
    const seen = knowledge.seen.get(target.targetKey)
    if (seen || !agent) return seen
    const digest = (knowledge.logged ??= loggedDigests(agent)).get(target.displayPath)
    return digest === undefined ? undefined : confirm(ctx, agent, target, digest)
  }

  ctx.on('fs/observed', (target, observation, actor) => {
    knowledgeOf(agentOf(actor)).seen.set(target.targetKey, observation)
  })
  ctx.on('fs/write-intent', async (target, actor) => {
    const seen = await lastSeen(target, actor)
    return seen?.kind === 'present' ? { kind: 'replaceIfVersion', version: seen.version } : { kind: 'createIfAbsent' }
  })
  ctx.on('fs/edit-intent', async (target, actor) => {
    const seen = await lastSeen(target, actor)
    if (seen?.kind === 'present') return { version: seen.version }
    if (!seen) throw new FsError(`Read "${target.displayPath}" before you edit it.`, 'FS_NOT_OBSERVED')
    const message = `"${target.displayPath}" did not exist when you last looked. Create it with write, or read it again.`
    throw new FsError(message, 'FS_NOT_FOUND')
  })
}

/** Scans the log, once for each agent. The last result for a path wins. */
function loggedDigests({ session }: Agent): Map<string, string> {
  const digests = new Map<string, string>()
  for (const { data } of session.eventsOfType('tool/result', 'tool/ptc-dispatch')) {
    const { path, digest } = isRecord(data.meta) ? data.meta : {}
    if (typeof path === 'string' && typeof digest === 'string') digests.set(path, digest)
  }
  return digests
}

/** A read from before a resume still counts, if the file has the same text. */
async function confirm(ctx: Context, agent: Agent, target: FsTarget, digest: string): Promise<FsObservation> {
  const policy = sessionPolicy(ctx, agent)
  const info = await ctx.fs.stat(target, undefined, policy)
  if (!info) return { kind: 'absent' }
  const current = new Digest()
  for await (const chunk of await ctx.fs.streamText(target, undefined, policy)) current.add(chunk)
  if (current.finish() === digest) return { kind: 'present', version: info.version }
  // The same words as without a resume, since a replay never resumes.
  const message = `"${target.displayPath}" has changed since it was read. Read it again, then retry.`
  throw new FsError(message, 'FS_STALE_VERSION')
}
