import { relative } from 'node:path'
import Schema from '@deepseek-ai/schemastery'
import type { History, LeftAlone, Restored } from '@dsh-keel/dsh-checkpoints'
import { HarnessError, isInside } from '@dsh-keel/dsh-common'
import { readJson } from '../http/messages.ts'
import { wholeNumber, type Handler, type Routes } from '../http/router.ts'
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
export function changeRoutes(services: Services): Routes {
  const restore =
    (work: (history: History, turn?: number, file?: string) => Promise<(Restored | undefined)[]>): Handler =>
    async ({ request }, id): Promise<Restoration> => {
      const { turn, file } = await readJson(request, RESTORE_BODY)
      if (activityOf(services, id, (await services.feeds.get(id)).holder) !== 'idle') {
        throw new HarnessError('Files cannot be restored during a turn. Wait, or cancel it.', 'AGENT_BUSY')
      }
      const { history, pathOf, describe } = await reviewOf(services, id)
      const results = (await work(history, turn ?? undefined, file)).filter((result) => result !== undefined)
      return {
        restored: [...new Set(results.flatMap(({ files }) => files.map((each) => pathOf(each.file))))],
        leftAlone: results.flatMap(({ conflicts, unsaved }) => [...conflicts, ...unsaved]).map(describe),
      }
    }
  return {
    'GET /api/sessions/:id/changes': async ({ query }, id): Promise<Changes> => {
      const { history, pathOf, describe } = await reviewOf(services, id)
      const diff = await history.diff(turnIn(query))
      return {
        files: diff.files.map(({ file, kind }) => ({ file, kind, path: pathOf(file) })),
        unsaved: diff.unsaved().map(describe),
      }
    },
    'GET /api/sessions/:id/changes/file': async ({ query }, id) => {
      const diff = await (await reviewOf(services, id)).history.diff(turnIn(query))
      const texts = await diff.texts(query.get('file') ?? '')
      if (!texts) throw new HarnessError('That file is not among the changes.', 'NOT_FOUND')
      return texts
    },
    'POST /api/sessions/:id/undo': restore(async (history, turn, file) =>
      file ? history.revert(file, turn) : [await history.undo(turn)],
    ),
    'POST /api/sessions/:id/redo': restore(async (history, turn) => [await history.redo(turn)]),
  }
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

function turnIn(query: URLSearchParams): number | undefined {
  const turn = query.get('turn')
  return turn ? wholeNumber(turn, '"turn"') : undefined
}
