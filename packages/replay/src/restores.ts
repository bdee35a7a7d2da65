// Repeats a person's undos and redos, so that later calls find the files as they were in the record.
import { mkdirSync, mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { Checkpoints, type LoggedRestore } from '@dsh-keel/dsh-checkpoints'
import { placesOf } from '@dsh-keel/dsh-common'
import type { RecordedTurn } from './recording.ts'

/** What was restored just before this turn, as the notice to the model lists it. */
export function restoresBefore({ steps }: RecordedTurn): LoggedRestore[] {
  return (steps[0]?.entered ?? []).flatMap(({ source }) =>
    source.kind === 'plugin' && source.plugin === 'checkpoints' ? ((source.restores as LoggedRestore[]) ?? []) : [],
  )
}

/**
 * Takes checkpoints in a store of their own, and resolves to a function that deletes it. The store may hold secrets of
 * the workspace, so it lies in the user's checkpoint folder, which commands cannot read.
 */
export async function takeCheckpoints(ctx: Context): Promise<() => Promise<void>> {
  const parent = join(placesOf(ctx).home, 'checkpoints', 'replays')
  mkdirSync(parent, { recursive: true, mode: 0o700 })
  const root = mkdtempSync(join(parent, 'replay-'))
  const fiber = await ctx.plugin(
    class extends Checkpoints {
      protected override get root(): string {
        return root
      }
    },
  )
  return () => fiber.dispose().finally(() => rm(root, { recursive: true, force: true }))
}

export async function repeatRestores(agent: Agent, restores: readonly LoggedRestore[]): Promise<void> {
  if (restores.length === 0) return
  const history = await agent.ctx.get('keelCheckpoints')!.history(agent.session)
  for (const { turn, direction, files } of restores) {
    if (!files) await history[direction](turn)
    for (const file of files ?? []) await (direction === 'undo' ? history.revert(file, turn) : history.redo(turn, file))
  }
}
