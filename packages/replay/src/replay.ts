import { rmSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { byteStoreOf, imageIdsIn, imagesOf, withImages } from '@dsh-keel/dsh-attachment/sessions'
import type {} from '@dsh-keel/dsh-fs'
import type {} from '@dsh-keel/dsh-sandbox/shell'
import type {} from '@dsh-keel/dsh-approval/permission'
import { HarnessError, sessionTempDir, withPluginName } from '@dsh-keel/dsh-common'
import type { StoredSession } from '@dsh-keel/dsh-session/persistence'
import { fillSnapshot, toSnapshot, type LogFile } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import { firstDifference, type Difference } from './compare.ts'
import { changedDecisions, type ChangedDecision } from './decisions.ts'
import { Player } from './player.ts'
import { readTurns, type RecordedTurn } from './recording.ts'
import { restoresBefore, takeCheckpoints } from './restores.ts'
import { maskOf } from './volatile.ts'

export interface ReplayOptions {
  /** Where the tools work. They change it, so it should be a copy: see `copyWorkspace`. */
  cwd: string
  /** Matches are hidden on both sides before they are compared. */
  masks?: readonly RegExp[]
  /** Run no tool body, and compare only what is allowed, asked and denied. */
  policyOnly?: boolean
}

export interface ReplayReport {
  agrees: boolean
  steps: number
  calls: number
  difference?: Difference
  /** Only with `policyOnly`. */
  decisions?: ChangedDecision[]
  /** The replay as a snapshot. Absent if it left recorded replies unused, which such a snapshot would lose. */
  snapshot?: string
}

/** Runs the plugins of `ctx` against a recorded session's model replies. No request reaches an adapter. */
export async function replay(
  ctx: Context,
  log: LogFile,
  { cwd, masks = [], policyOnly = false }: ReplayOptions,
): Promise<ReplayReport> {
  if (!policyOnly) assertConfined(ctx)
  const { meta, events } = moveTo(cwd, log)
  const record = readTurns(events)
  if (record.length === 0) throw new HarnessError('The session has no turn to replay.', 'NOT_REPLAYABLE')

  if (meta.origin === 'subagent') useParentPolicy(ctx, record)

  const needsCheckpoints = !policyOnly && !ctx.get('keelCheckpoints') && record.flatMap(restoresBefore).length > 0
  const dropCheckpoints = needsCheckpoints ? await takeCheckpoints(ctx) : undefined
  const replayed = await play(ctx, meta, record, policyOnly).finally(dropCheckpoints)
  const turns = readTurns(replayed.events)
  const steps = record.flatMap((turn) => turn.steps)
  const counts = { steps: steps.length, calls: steps.flatMap((step) => step.calls).length }
  const isWhole = record.every((turn, index) => repliesIn(turns[index]) >= repliesIn(turn))

  const difference = policyOnly && isWhole ? undefined : firstDifference(record, turns, maskOf(cwd, masks))
  if (!policyOnly) {
    const omitPrompt = steps.some((step) => step.system === '{{system}}')
    return {
      agrees: !difference,
      ...counts,
      difference,
      ...(isWhole && { snapshot: toSnapshot(await keepingImages(ctx, replayed, events), { omitPrompt }) }),
    }
  }
  const decisions = changedDecisions(record, turns)
  return { agrees: decisions.length === 0 && !difference, ...counts, difference, decisions }
}

async function play(
  ctx: Context,
  meta: StoredSession['meta'],
  record: RecordedTurn[],
  policyOnly: boolean,
): Promise<StoredSession> {
  const agents = ctx.get('agents')
  if (!agents)
    throw new HarnessError('This configuration runs no agents, so it cannot replay a session.', 'NO_AGENT_LOOP')
  const { agent, dispose } = await agents.create({
    sessionId: meta.id,
    meta: { cwd: meta.cwd, agentPreset: meta.agentPreset },
  })
  const player = new Player(agent, record, policyOnly)
  const fiber = await withPluginName(ctx, 'replay').plugin((own) => player.install(own))
  try {
    await player.play()
    return { meta: agent.session.header, events: agent.session.events }
  } finally {
    await dispose()
    await fiber.dispose()
    rmSync(sessionTempDir(agent.id), { recursive: true, force: true })
  }
}

/** Adds the bytes of the replay's images, which the record carried or a tool has just stored. */
async function keepingImages(
  ctx: Context,
  { meta, events }: StoredSession,
  recorded: StoredSession['events'],
): Promise<StoredSession> {
  const used = imageIdsIn(events)
  if (used.size === 0) return { meta, events }
  const { found } = await imagesOf([...events, ...recorded], [byteStoreOf(ctx)])
  return { meta, events: withImages(events, new Map([...found].filter(([id]) => used.has(id)))) }
}

/**
 * A subagent never asks a person, so it logs the approval policy `never`. Rules and the reviewer can still approve its
 * calls, under its parent's policy. A replay has no parent, so it uses that policy and repeats recorded refusals.
 */
function useParentPolicy(ctx: Context, record: readonly RecordedTurn[]): void {
  const presets = ctx.get('permissionPresets')?.list() ?? []
  for (const step of record.flatMap((turn) => turn.steps)) {
    const policy = presets.find(({ name }) => name === step.settings.preset)?.approval ?? 'ask'
    step.settings = { ...step.settings, policy }
  }
}

/** The record as if it had been made in `cwd`, under ids of its own. */
function moveTo(cwd: string, log: LogFile): StoredSession {
  if (log.kind === 'abridged') {
    throw new HarnessError(
      'This snapshot leaves out events or fields, so it can be shown but not replayed.',
      'NOT_REPLAYABLE',
    )
  }
  if (log.kind === 'snapshot') return fillSnapshot(log, { cwd })
  const [meta, ...events] = toSnapshot(log)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  return fillSnapshot({ meta, events }, { cwd })
}

function assertConfined(ctx: Context): void {
  if (!ctx.get('fs') && !ctx.get('shell')) return
  const policy = ctx.get('sandboxPolicy')?.resolve({ mode: 'workspace-write' })
  if (!policy || policy.writableRoots?.length) {
    const message =
      'A replay runs file and shell tools only under a sandbox-policy row with no writableRoots. Or compare the policy only.'
    throw new HarnessError(message, 'REPLAY_UNCONFINED')
  }
}

function repliesIn(turn: RecordedTurn | undefined): number {
  return turn?.steps.filter((step) => step.chunks).length ?? 0
}
