import { runTask } from '@dsh-keel/dsh-agent'
import * as autoReview from '@dsh-keel/dsh-auto-review'
import CommandRuntime from '@dsh-keel/dsh-commands'
import { setSandboxMode } from '@dsh-keel/dsh-sandbox-policy'
import { describe, expect, it } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { permissionOf, rows, subagentOf } from './support.ts'

const READ_ONLY = ['read-only', 'read-only', 'ask']
const WORKSPACE = ['workspace-write', 'workspace-write', 'ask']
const FULL = ['danger-full-access', 'danger-full-access', 'never']
const AUTO = ['auto', 'danger-full-access', 'never']

const boot = (config, ...more) => start({ plugins: [...rows(config), ...more] })

/** Starts an agent on the log of an earlier run under `preset`. */
async function reopen(app, preset, cut) {
  const earlier = await boot({ launch: { permission: preset } }, autoReview)
  cut?.prepare(earlier)
  return (await app.ctx.agents.create({ seed: earlier.agent.session.events.slice(0, cut?.length) })).agent
}

describe('a new session', () => {
  it('opens its log with the preset, the mode and the policy', async () => {
    const { agent } = await boot()
    expect(agent.session.events.map(({ type, data }) => [type, data])).toEqual([
      ['permission/preset', { preset: 'workspace-write' }],
      ['sandbox/mode', { mode: 'workspace-write' }],
      ['approval/policy', { policy: 'ask' }],
    ])
  })

  const ci = { presets: { ci: { sandbox: 'read-only', approval: 'never' } }, defaultPreset: 'ci' }
  it.each([
    [{ sandbox: { mode: 'read-only' } }, READ_ONLY],
    [{ sandbox: { mode: 'danger-full-access' } }, FULL],
    [{ approval: { policy: 'never' } }, ['custom', 'workspace-write', 'never']],
    [{ permission: { defaultPreset: 'read-only' } }, READ_ONLY],
    [{ permission: { defaultPreset: 'auto' } }, AUTO],
    [{ permission: ci }, ['ci', 'read-only', 'never']],
    [{ sandbox: { mode: 'read-only' }, launch: { permission: 'workspace-write' } }, WORKSPACE],
  ])('follows %j', async (config, expected) => {
    const app = await boot(config, autoReview)
    expect([permissionOf(app.agent), app.warnings]).toEqual([expected, []])
  })

  it('takes the stricter values, and warns, when a default preset disagrees with a row', async () => {
    const app = await boot({ sandbox: { mode: 'read-only' }, permission: { defaultPreset: 'danger-full-access' } })
    expect(app.ctx.permissionPresets.inForce(app.agent.session)).toEqual({
      name: 'custom',
      sandbox: 'read-only',
      approval: 'never',
    })
    expect(app.warnings).toEqual([expect.stringContaining('stricter')])
  })

  it('keeps the narrower mode that its setup chose', async () => {
    const app = await boot({ launch: { permission: 'danger-full-access' } })
    const { agent } = await app.ctx.agents.create({
      setup: (_ctx, { session }) => setSandboxMode(session, 'read-only'),
    })
    expect(permissionOf(agent)[1]).toBe('read-only')
  })

  it.each([
    [{ permission: { defaultPreset: 'readonly' } }, 'Did you mean "read-only"?'],
    [{ launch: { permission: 'auto' } }, 'needs the rows auto-review'],
    [{ permission: { defaultPrest: 'read-only' } }, 'Did you mean "defaultPreset"?'],
    [{ approval: { polcy: 'never' } }, 'Did you mean "policy"?'],
    [{ permission: { presets: { auto: { sandbox: 'danger-full-access', approval: 'never' } } } }, 'reserved'],
  ])('does not start with %j', async (config, message) => {
    await expect(boot(config)).rejects.toThrow(message)
  })
})

describe('a continued session', () => {
  it('keeps its preset over the default', async () => {
    const app = await boot({ permission: { defaultPreset: 'danger-full-access' } })
    expect(permissionOf(await reopen(app, 'read-only'))).toEqual(READ_ONLY)
  })

  it('takes the preset of a flag', async () => {
    const app = await boot({ launch: { permission: 'workspace-write' } })
    expect(permissionOf(await reopen(app, 'auto'))).toEqual(WORKSPACE)
    expect(permissionOf(await reopen(app, 'read-only'))).toEqual(WORKSPACE)
  })

  it('finishes a change of preset that a crash cut short', async () => {
    const cut = { prepare: ({ ctx, agent }) => ctx.permissionPresets.set(agent.session, 'read-only'), length: 4 }
    expect(permissionOf(await reopen(await boot(), 'auto', cut))).toEqual(READ_ONLY)
  })

  it('is refused under auto without the reviewer', async () => {
    await expect(reopen(await boot(), 'auto')).rejects.toThrow('no loaded plugin provides')
  })

  it('takes no step under auto without the presets either', async () => {
    const app = await start({ plugins: rows().slice(0, 2) })
    const { reason } = await runTask(await reopen(app, 'auto'), 'go')
    expect([reason.error.code, app.model.requests]).toEqual(['UNKNOWN_PRESET', []])
  })
})

describe('a fork', () => {
  it.each([[{}], [{ launch: { permission: 'danger-full-access' } }]])(
    'does not get back what its parent gave up: %j',
    async (config) => {
      const app = await boot({ permission: { defaultPreset: 'danger-full-access' }, ...config })
      const { session } = app.agent
      const cut = session.seq - 1
      app.ctx.permissionPresets.set(session, 'read-only')
      const fork = app.ctx.sessions.fork(session, cut)
      const { agent } = await app.ctx.agents.create({
        seed: session.events.slice(0, cut + 1),
        meta: { parentSession: session.id },
      })
      expect([permissionOf({ session: fork }), permissionOf(agent)]).toEqual([READ_ONLY, READ_ONLY])
    },
  )
})

describe('a subagent', () => {
  it("starts with its parent's mode, not the default or its seed's", async () => {
    const app = await boot({ launch: { permission: 'danger-full-access' } })
    const seed = app.agent.session.events
    app.ctx.permissionPresets.set(app.agent.session, 'read-only')
    for (const options of [{}, { seed }]) {
      expect(permissionOf(await subagentOf(app, app.agent, options))).toEqual(['read-only', 'read-only', 'never'])
    }
  })

  it('loses what its ancestors lose, and gains nothing', async () => {
    const app = await boot()
    const grandchild = await subagentOf(app, await subagentOf(app, app.agent))
    app.ctx.permissionPresets.set(app.agent.session, 'read-only')
    app.ctx.permissionPresets.set(app.agent.session, 'danger-full-access')
    expect(permissionOf(grandchild)[1]).toBe('read-only')
    expect(() => app.ctx.permissionPresets.set(grandchild.session, 'workspace-write')).toThrow('from its parent')
  })

  it('can only read when its parent is unknown', async () => {
    expect(permissionOf(await subagentOf(await boot(), { id: 'gone' }))).toEqual(['custom', 'read-only', 'never'])
  })
})

describe('presets', () => {
  it('can come from a plugin, without which their sessions call nothing', async () => {
    const app = await boot(
      {},
      tool('echo', () => 'ran'),
    )
    const preset = { name: 'watched', sandbox: 'danger-full-access', approval: 'ask' }
    const plugin = { inject: ['permissionPresets'], apply: (ctx) => void ctx.permissionPresets.register(preset) }
    const fiber = await app.use(plugin)
    app.ctx.permissionPresets.set(app.agent.session, 'watched')
    expect(app.ctx.permissionPresets.current(app.agent.session)).toBe('watched')
    expect(app.ctx.permissionPresets.inForce(app.agent.session)).toEqual(preset)
    await fiber.dispose()
    expect(await app.call('echo')).toMatchObject({ isError: true })
    await app.use(plugin)
    expect(await app.call('echo')).toMatchObject({ value: 'ran' })
  })

  it('are listed and switched by /permission', async () => {
    const app = await boot({}, CommandRuntime)
    const run = async (line) => (await app.ctx.commands.execute(app.agent, line)).result
    expect(await run('/permission read-onyl')).toEqual({ kind: 'error', text: expect.stringContaining('"read-only"?') })
    await run('/permission read-only')
    expect(permissionOf(app.agent)).toEqual(READ_ONLY)
    expect((await run('/permission')).text).toMatch(/^\* read-only .*\n {2}workspace-write /m)
  })
})
