import { DATABASE_STORE } from '@dsh-keel/dsh-host'
import { allRows, canonicalName } from '@dsh-keel/dsh-loader'
import { copyWorkspace, replay, type ReplayReport } from '@dsh-keel/dsh-replay'
import type { LogFile } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import type { Cli } from '../../cli.ts'
import { pathKind } from '../sessions/sources.ts'

export interface ReplayRequest {
  fixture: string | undefined
  masks: RegExp[]
  policyOnly: boolean | undefined
}

const STORE = '@dsh-keel/dsh-session-persistence-jsonl'
const ASK_USER = '@dsh-keel/dsh-approval/tool-ask-user'

const OVERRIDES = {
  'sandbox-policy': { writableRoots: [] },
  budget: { maxSteps: 0, maxTokens: 0, maxCost: 0 },
}

/** Replays one log on a tree of its own, so that no plugin carries state over from the log before. */
export async function replayInSandbox(
  cli: Cli,
  log: LogFile,
  { fixture, masks, policyOnly }: ReplayRequest,
): Promise<ReplayReport> {
  const startedIn = process.cwd()
  const recordedIn =
    log.kind === 'log' && log.meta.cwd && pathKind(log.meta.cwd) === 'folder' ? log.meta.cwd : startedIn
  const cleanups: (() => unknown)[] = []
  const cleanUp = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
  }
  const release = cli.defer(cleanUp)
  const scratch = async (source: string | undefined): Promise<string> => {
    const { cwd, remove } = await copyWorkspace(source, cli.places.home)
    cleanups.push(remove)
    return cwd
  }

  try {
    const cwd = policyOnly ? recordedIn : await scratch(fixture ?? recordedIn)
    const names = allRows((await cli.compose()).rows).flatMap((row) =>
      row.disabled === true ? [] : canonicalName(row.name),
    )
    const rows = standIns(names, log, await scratch(undefined))
    const app = await cli.boot({
      // The record stands in for the model adapters and for compaction, and the user's store is left alone.
      only: ({ role }) => !role.providers && !role.notInReplay,
      rows,
      overrides: { ...OVERRIDES, ...(names.includes(DATABASE_STORE) && { 'storage-domain': { backend: 'json' } }) },
    })
    cleanups.push(
      () => app.close(),
      () => process.chdir(startedIn),
    )
    // What the policy hides or protects in the workspace must not lie open in its copy.
    const originals = policyOnly ? [] : [recordedIn, fixture ?? recordedIn]
    for (const original of new Set(originals)) app.ctx.get('sandboxPolicy')?.mirror?.(original, cwd)
    // A plugin that uses relative paths should work on the copy too.
    process.chdir(cwd)
    return await replay(app.ctx, log, { cwd, masks, policyOnly })
  } finally {
    release()
    await cleanUp()
  }
}

/** A throwaway store, and the one tool that a chat has and a headless run lacks. */
function standIns(names: readonly string[], { events }: LogFile, root: string): object[] {
  const header = events.find((event) => event.type === 'request/header')?.data.header
  const wasChat = Array.isArray(header?.tools) && header.tools.some((tool) => tool.name === 'ask_user_question')
  const lacksAskUser = wasChat && !names.includes(ASK_USER) && names.includes('@dsh-keel/dsh-approval/questions')
  return [
    ...(names.includes(STORE) || names.includes(DATABASE_STORE) ? [{ name: STORE, config: { root } }] : []),
    ...(lacksAskUser ? [{ name: ASK_USER }] : []),
  ]
}
