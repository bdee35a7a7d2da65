import { relative } from 'node:path'
import Schema from '@deepseek-ai/schemastery'
import { untilTurnSaved } from '@dsh-keel/dsh-agent'
import type { History, LeftAlone, Restored } from '@dsh-keel/dsh-checkpoints'
import { HarnessError, isInside } from '@dsh-keel/dsh-common'
import { createApi, numberIn, readJson, type Api, type Call } from '../http/api.ts'
import type { Changes, Restoration } from '../protocol.ts'
import type { Services } from './services.ts'
import { activityOf } from './state.ts'

const RESTORE_BODY = Schema.object({ turn: Schema.natural(), file: Schema.string() })

interface Review {
  history: History
  /** A file as a person in the session's folder would write it. */
  pathOf(file: string): string
  describe(each: LeftAlone): Changes['unsaved'][number]
}

/** The review pane: what a turn or the whole session changed in files, and taking that back. */
export function changeRoutes(services: Services): Api {
  const restore =
    (direction: Restoration['direction']) =>
    async (c: Call<'/:id'>): Promise<Response> => {
      const id = c.req.param('id')
      const { turn, file } = await readJson(c, RESTORE_BODY)
      const agent = services.ctx.agents.get(id)
      if (agent) await untilTurnSaved(agent)
      if (activityOf(services, id, (await services.feeds.get(id)).holder) !== 'idle') {
        throw new HarnessError('Files cannot be restored during a turn. Wait, or cancel it.', 'AGENT_BUSY')
      }
      const { history, pathOf, describe } = await reviewOf(services, id)
      const run = async (): Promise<(Restored | undefined)[]> =>
        direction === 'undo' && file
          ? history.revert(file, turn ?? undefined)
          : [await history[direction](turn ?? undefined)]
      // A message that another tab sends meanwhile waits, so that no turn starts on files that are half restored.
      const outcomes = await (services.ctx.agents.get(id)?.runMaintenance(run) ?? run())
      const results = outcomes.filter((result) => result !== undefined)
      return c.json({
        direction,
        turn: results.length === 1 ? results[0]!.turn : undefined,
        restored: [...new Set(results.flatMap(({ files }) => files.map((each) => pathOf(each.file))))],
        leftAlone: results.flatMap(({ conflicts, unsaved }) => [...conflicts, ...unsaved]).map(describe),
      } satisfies Restoration)
    }
  return createApi()
    .get('/sessions/:id/changes', async (c) => {
      const { history, pathOf, describe } = await reviewOf(services, c.req.param('id'))
      const diff = await history.diff(numberIn(c, 'turn'))
      return c.json({
        files: diff.files.map(({ file, kind }) => ({ file, kind, path: pathOf(file) })),
        unsaved: diff.unsaved().map(describe),
      } satisfies Changes)
    })
    .get('/sessions/:id/changes/file', async (c) => {
      const diff = await (await reviewOf(services, c.req.param('id'))).history.diff(numberIn(c, 'turn'))
      const texts = await diff.texts(c.req.query('file') ?? '')
      if (!texts) throw new HarnessError('That file is not among the changes.', 'NOT_FOUND')
      return c.json(texts)
    })
    .post('/sessions/:id/undo', restore('undo'))
    .post('/sessions/:id/redo', restore('redo'))
}

async function reviewOf({ ctx, feeds }: Services, id: string): Promise<Review> {
  const checkpoints = ctx.get('keelCheckpoints')
  if (!checkpoints) {
    throw new HarnessError('Changes are not saved here. Add the row @dsh-keel/dsh-checkpoints.', 'NO_CHECKPOINTS')
  }
  const { header, events } = await feeds.get(id)
  const { cwd } = header
  const pathOf = (file: string): string => (cwd && isInside(cwd, file) && relative(cwd, file)) || file
  return {
    history: await checkpoints.history(ctx.sessions.get(id) ?? { meta: header, events }),
    pathOf,
    describe: ({ file, reason }) => ({ path: pathOf(file), reason }),
  }
}
