import { Context } from '@deepseek-ai/cordis'
import { withPluginName, withScope } from '@dsh-keel/dsh-common'
import { expect, it } from 'vitest'
import SystemPrompt, { renderContexts, renderPrompt } from '../src/index.ts'

async function start(config = {}) {
  const ctx = new Context()
  await ctx.plugin(SystemPrompt, { includeHarnessIdentity: false, ...config })
  return {
    ctx,
    prompt: ctx.systemPrompt,
    render: async (context) => renderPrompt(await ctx.systemPrompt.assemble(context)),
  }
}

it('joins the non-empty sections in ascending order', async () => {
  const { prompt, render } = await start({ persona: 'persona', personaSuffix: 'last' })
  prompt.section({ name: 'late', order: 100, text: () => 'late' })
  prompt.section({ name: 'empty', order: 5, text: '' })
  const remove = prompt.section({ name: 'early', order: -1, text: 'early' })
  expect(await render()).toBe('early\n\npersona\n\nlate\n\nlast')
  remove()
  prompt.section({ name: 'all', order: 1, text: 'only this', complete: true })
  expect(await render()).toBe('only this')
})

it('expands authored templates, and nothing in computed text or in a value', async () => {
  const { ctx, prompt, render } = await start({ persona: 'Hi {{who}}, {{ msg }}' })
  prompt.variable('who', () => '{{who}} $&')
  const memory = withPluginName(ctx, 'memory').systemPrompt
  const [noted, template] = ['noted {{who}} {{msg}}', '{{who}}']
  memory.section({ name: 'memory', order: 1, text: () => noted })
  memory.section({ name: 'opt-in', order: 2, text: () => template, interpolate: true })
  expect(await render()).toBe('Hi {{who}} $&, {{ msg }}\n\nnoted {{who}} {{msg}}\n\n{{who}} $&')
})

it("expands in computed text the plugin's own variables, and those that the function spells out", async () => {
  const { ctx, prompt, render } = await start({})
  prompt.variable('cwd', () => '/work')
  prompt.variable('model', () => 'm')
  const memory = withPluginName(ctx, 'memory').systemPrompt
  memory.variable('notes', () => 'a {{cwd}}')
  const stored = '{{notes}} {{model}} {{msg}}'
  memory.section({ name: 'memory', order: 1, text: () => `In {{cwd}} {{unknown}}: ${stored}` })
  memory.section({ name: 'opt-out', order: 2, text: () => '{{notes}}', interpolate: false })
  expect(await render()).toBe('In /work {{unknown}}: a {{cwd}} {{model}} {{msg}}\n\n{{notes}}')
})

it('names the section and the nearest variable for an unknown one', async () => {
  const { prompt, render } = await start({ persona: '{{modle}}' })
  prompt.variable('model', () => 'm')
  await expect(render()).rejects.toThrow(/"deployment:persona".*\{\{modle\}\}.*Did you mean "model"\?/)
})

it("lets an agent's section shadow a global one for that agent alone", async () => {
  const { ctx, render } = await start({ persona: 'shared' })
  const agent = {}
  withScope(ctx, agent).systemPrompt.section({ name: 'deployment:persona', order: 0, text: 'own' })
  expect([await render({ agent }), await render({ agent: {} })]).toEqual(['own', 'shared'])
  expect(() => ctx.systemPrompt.section({ name: 'deployment:persona', order: 0, text: '' })).toThrow(
    'already registered',
  )
})

it('orders tools, and gives listeners copies to edit', async () => {
  const { ctx, prompt } = await start({ toolOrder: ['z', '<unlisted-tools>', 'a'] })
  const schemas = ['a', 'c', 'b', 'z'].map((name) => Object.freeze({ name, description: '', parameters: {} }))
  prompt.tools(() => ({ schemas }))
  ctx.on('system-prompt/assemble', (assembly, _context, next) => {
    assembly.tools[0].description = 'edited'
    return next()
  })
  expect((await prompt.assemble()).tools.map((tool) => tool.name + tool.description)).toEqual([
    'zedited',
    'b',
    'c',
    'a',
  ])
  await expect(start({ toolOrder: ['a'] })).rejects.toThrow('<unlisted-tools>')
})

it.each([
  [true, 'now'],
  [false, ''],
])('keeps contexts out of the prompt (includeRuntimeContext: %s)', async (includeRuntimeContext, expected) => {
  const { prompt } = await start({ includeRuntimeContext })
  prompt.context({ name: 'time', order: 0, text: 'now' })
  const assembly = await prompt.assemble()
  expect([renderPrompt(assembly), renderContexts(assembly)]).toEqual(['', expected])
})
