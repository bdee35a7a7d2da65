import * as prompt from '@deepseek-ai/dsh-system-prompt'
import { failure, keys, startAgent } from './support.mjs'

export const inject = ['systemPrompt', 'agents', 'llm']

export async function probe(ctx, see) {
  const { systemPrompt } = ctx
  let changes = 0
  ctx.on('system-prompt/change', () => changes++)
  let given
  systemPrompt.variable('probe', () => 'value')
  systemPrompt.section({ name: 'probe:b', order: 51, text: (context) => ((given = context), 'B {{probe}}') })
  systemPrompt.section({ name: 'probe:a', order: 50, text: 'A {{probe}}' })
  systemPrompt.context({ name: 'probe:context', order: 1, text: () => 'C' })
  await see('system-prompt/change', changes)
  const [template, stored] = ['D {{probe}}', 'F {{model}}']
  systemPrompt.section({ name: 'probe:d', order: 52, text: () => template })
  systemPrompt.section({ name: 'probe:e', order: 53, text: () => 'E {{model}}' })
  systemPrompt.section({ name: 'probe:f', order: 54, text: () => stored })

  const { agent, model, turn } = await startAgent(ctx)
  await turn()
  await see('text function is given', keys(given))
  await see('string section', model.requests[0].system.includes('A value\n\nB'))
  await see('function section', model.requests[0].system.includes('B value'))
  await see('own variable in a function section', model.requests[0].system.includes('D value'))
  await see('stock variable in a function section', model.requests[0].system.includes('E scripted'))
  await see('stored text in a function section', model.requests[0].system.includes('F scripted'))
  const { source } = model.requests[0].messages.find(
    ({ content }) => content[0].text?.includes('\nC') || content[0].text?.startsWith('C\n'),
  )
  await see('context source', { ...source, sections: source.sections?.filter(({ name }) => name === 'probe:context') })

  const assembly = await systemPrompt.assemble({ agent, scope: agent })
  await see('assembly', keys(assembly))
  await see(
    'section names',
    assembly.sections.map(({ name }) => name).filter((name) => /^(?:harness|deployment|probe)/.test(name)),
  )
  await see('variables', keys(assembly.variables))
  const parts = {
    sections: [],
    tools: [],
    variables: { v: 'x' },
    contexts: [
      { name: 'a', text: 'A {{v}}' },
      { name: 'b', text: '' },
    ],
  }
  await see('renderContextSections', () => prompt.renderContextSections(parts))
  await see('constants', [prompt.PERSONA_SECTION, prompt.PERSONA_ORDER, prompt.TOOL_ORDER_REST])

  const accepts = (part, method = 'section') => failure(() => systemPrompt[method](part)())
  await see('section with no order', (await accepts({ name: 'x', text: 'x' })) === 'no failure')
  await see('section with no name', (await accepts({ order: 1, text: 'x' })) === 'no failure')
  await see('section with no text', (await accepts({ name: 'x', order: 1 })) === 'no failure')
  await see('context with no order', (await accepts({ name: 'x', text: 'x' }, 'context')) === 'no failure')
  await see('second tool source', async () => {
    const remove = systemPrompt.tools(() => ({ schemas: [{ name: 'extra', description: 'd', parameters: {} }] }))
    return (await systemPrompt.assemble().finally(remove)).tools.some(({ name }) => name === 'extra')
  })
  await see('suppressRuntimeContext', async () => {
    const restore = agent.ctx.systemPrompt.suppressRuntimeContext()
    const counts = [await systemPrompt.assemble({ agent, scope: agent }), await systemPrompt.assemble()].map(
      ({ contexts }) => contexts.length > 0,
    )
    restore()
    return counts
  })
  agent.ctx.systemPrompt.section({ name: 'deployment:persona', order: 0, text: 'Only this.', complete: true })
  await turn()
  await see('complete section', model.requests.at(-1).system)
}
