import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'
import { readSettings } from './settings.ts'

export const name = 'otel'

/** Exports traces if the `OTEL_*` variables name an endpoint. Otherwise it loads nothing more. */
export async function apply(ctx: Context): Promise<void> {
  const settings = readSettings(placesOf(ctx).env)
  if (!settings) return
  const [{ startExport }, { recordSpans }] = await Promise.all([import('./export.ts'), import('./spans.ts')])
  recordSpans(ctx, await startExport(ctx, settings), settings)
}
