// For commands that show what an agent would meet, without leaving a session behind.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { errorCode, HarnessError, placesOf } from '@dsh-keel/dsh-common'
import { isFrontEnd, findRow, type Composition } from '@dsh-keel/dsh-loader'
import type { HostCommandContext as Cli } from './builder.ts'
import type { Host } from './host.ts'

const STOCK_STORE = '@dsh-keel/dsh-session-persistence-jsonl'

/** A host that has not started. Its front end is inert, and its stock session store lies in a temp folder. */
export function createRehearsalHost(cli: Cli, composition: Composition): Host {
  cli.reserveStdout()
  const root = mkdtempSync(join(tmpdir(), 'dsh-rehearsal-'))
  cli.defer(async () => rmSync(root, { recursive: true, force: true }))
  findRow(composition.rows, 'session-persistence-jsonl', STOCK_STORE)?.overlays.push({
    config: { root },
    origin: 'the command',
  })
  return cli.create(composition, { isInert: isFrontEnd })
}

/** Boots the user's tree and runs `work` with a new agent, or with none if the tree has no agent loop. */
export async function rehearse<T>(
  cli: Cli,
  preset: string | undefined,
  work: (ctx: Context, agent: Agent | undefined) => Promise<T>,
): Promise<T> {
  const host = createRehearsalHost(cli, await cli.compose())
  await cli.start(host)
  host.announce()
  return withAgent(host.ctx, { preset, signal: cli.signal }, (agent) => work(host.ctx, agent))
}

export async function withAgent<T>(
  ctx: Context,
  { preset, signal }: { preset?: string; signal: AbortSignal },
  work: (agent: Agent | undefined) => Promise<T>,
): Promise<T> {
  if (preset !== undefined) requireService(ctx, 'agentPresets', 'agent-presets')
  const handle = await ctx
    .get('agents')
    ?.create({ meta: { cwd: placesOf(ctx).cwd, agentPreset: preset }, signal })
    .catch((error) => (errorCode(error) === 'NO_AGENT_LOOP' ? undefined : Promise.reject(error)))
  try {
    return await work(handle?.agent)
  } finally {
    await handle?.dispose()
    // A plugin's own store cannot be pointed elsewhere. Most often it holds nothing to remove.
    if (handle)
      await ctx
        .get('sessionPersistence')
        ?.remove(handle.agent.id)
        .catch(() => {})
  }
}

/** @param module The end of the name of the package that provides the service. */
export function requireService(ctx: Context, service: string, module: string): void {
  if (ctx.get(service)) return
  const message = `This configuration has no "${service}" service. Add the row @deepseek-ai/dsh-${module}.`
  throw new HarnessError(message, 'MISSING_SERVICE')
}
