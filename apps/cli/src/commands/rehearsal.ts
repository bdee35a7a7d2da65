// For commands that show what an agent would meet, without leaving a session behind.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { errorCode, HarnessError } from '@dsh-keel/dsh-common'
import { findRow, type Composition } from '@dsh-keel/dsh-loader'
import type { App } from '../host/app.ts'
import { isFrontEnd, type Cli } from '../host/cli.ts'

const STOCK_STORE = '@dsh-keel/dsh-session-persistence-jsonl'

/** An app that has not started. Its front end is inert, and its stock session store lies in a temp folder. */
export function createRehearsalApp(cli: Cli, composition: Composition): App {
  cli.output.reserveStdout()
  const root = mkdtempSync(join(tmpdir(), 'dsh-rehearsal-'))
  cli.lifetime.defer(async () => rmSync(root, { recursive: true, force: true }))
  findRow(composition.rows, 'session-persistence-jsonl', STOCK_STORE)?.overlays.push({
    config: { root },
    origin: 'the command',
  })
  return cli.createApp(composition, { isInert: isFrontEnd })
}

/** Boots the user's tree and runs `work` with a new agent, or with none if the tree has no agent loop. */
export async function rehearse<T>(
  cli: Cli,
  preset: string | undefined,
  work: (ctx: Context, agent: Agent | undefined) => Promise<T>,
): Promise<T> {
  const app = createRehearsalApp(cli, await cli.compose())
  await cli.start(app)
  app.announce()
  return withAgent(app.ctx, { preset, signal: cli.signal }, (agent) => work(app.ctx, agent))
}

export async function withAgent<T>(
  ctx: Context,
  { preset, signal }: { preset?: string; signal: AbortSignal },
  work: (agent: Agent | undefined) => Promise<T>,
): Promise<T> {
  if (preset !== undefined) requireService(ctx, 'agentPresets', 'agent-presets')
  const handle = await ctx
    .get('agents')
    ?.create({ meta: { cwd: process.cwd(), agentPreset: preset }, signal })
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
