import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, placesOf } from '@dsh-keel/dsh-common'

export const name = 'mcp-servers'
export const inject: string[] = ['tools']

/** Where `dsh mcp add` keeps servers. */
export function savedServersFile(home: string): string {
  return join(home, 'mcp', 'servers.json')
}

/** Mounts the saved servers. If there are none, it loads nothing more. */
export async function apply(ctx: Context): Promise<void> {
  const file = savedServersFile(placesOf(ctx).home)
  if (!existsSync(file)) return
  const { mountServers, readServersFile } = await import('./servers.ts')
  try {
    await mountServers(ctx, (await readServersFile(file)).mcpServers, { source: file, env: placesOf(ctx).env })
  } catch (error) {
    ctx.logger.warn('%s Going on without its servers.', errorMessage(error))
  }
}
