import { expect, it } from 'vitest'
import { runTask } from './boot-support.ts'

/** Prints the state of a row that can wait, once the boot is over. The name is split so that it wakes nothing. */
const plugin = (body, head = '') => `${head}
const service = 'stor' + 'ageDomain'
export function apply(ctx) {
  const launch = ctx.get('keelLaunch')
  const state = () => launch.rows().find(({ id }) => id === 'stor' + 'age-json').state
  ${body}
}`
const REPORT = 'launch.ready().then(() => console.error(state()))'

it.each([
  ['nothing uses its service', plugin(REPORT), '', 'idle'],
  ['a plugin injects it', plugin(REPORT, "export const inject = ['stor' + 'ageDomain']"), '', 'active'],
  ['a part of a plugin injects it', plugin('ctx.inject([service], () => console.error(state()))'), '', 'active'],
  ['a plugin looks it up', plugin("console.error(ctx.get('storageDomain') && state())"), '', 'active'],
  [
    'it is asked for',
    plugin('return launch.need(service).then(() => console.error(ctx.get(service) && state()))'),
    '',
    'active',
  ],
  ['the user configures it', plugin(REPORT), '- { id: storage-json, config: { root: elsewhere } }', 'active'],
])('a row that can wait, when %s', async (_case, source, patch, state) => {
  const result = await runTask({ 'own.mjs': source, 'patch.yml': `- insert: [{ name: ./own.mjs }]\n${patch}` })
  expect(result).toMatchObject({ code: 0, stderr: `${state}\n` })
})
