// The config of each of Keel's own rows is a namespace too, since the loader merges the section of that id into it.
import type { Context, Fiber } from '@deepseek-ai/cordis'
import type Schema from '@deepseek-ai/schemastery'
import { isRecord } from '@dsh-keel/dsh-common'
import type { SettingsOptions } from './types.ts'

interface LoaderEntry {
  readonly fiber: Fiber | undefined
  readonly options: { id?: string; name: string; config?: unknown }
}

/** These listen to `settings/updated`. Any other row reads its config once. */
const LIVE_ROWS = ['agent-default-model']

/** Other plugins' rows are left out: their authors had no reason to mark the secrets in their config. */
export function rowNamespaces(ctx: Context): [ns: string, schema: Schema, options: SettingsOptions<unknown>][] {
  const loader = ctx.get('loader' as never) as { entries(): Iterable<LoaderEntry> } | undefined
  return [...(loader?.entries() ?? [])].flatMap(({ fiber, options: { id, name, config } }) => {
    const schema = fiber?.runtime?.Config as Schema | undefined
    if (!id || !schema?.type || !/^@(?:deepseek-ai|dsh-keel)\/dsh-/.test(name) || !fiber?.config) return []
    const evaluated = Object.entries(isRecord(config) ? config : {}).map(([key, value]) => [
      key,
      JSON.stringify(value)?.includes('"__jsExpr"') ? fiber.config[key] : value,
    ])
    const options = { base: Object.fromEntries(evaluated), applies: LIVE_ROWS.includes(id) ? 'live' : 'restart' }
    return [[id, schema, options as SettingsOptions<unknown>]]
  })
}
