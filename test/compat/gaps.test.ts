// What a user is told when a plugin needs something that Keel lacks, and where Keel steps aside for one.
import { expect, it } from 'vitest'
import { scratch } from '../support/index.ts'

const PATCH = '- insert: [{ id: mine, name: ./plugin.mjs }]\n'
const run = (source: string, patch = '', files = {}) =>
  scratch({ 'plugin.mjs': source, 'patch.yml': PATCH + patch, ...files }).dsh([
    '--profile',
    'headless',
    '--patch',
    'patch.yml',
    'task',
  ])

/** A plugin that prints an expression and exits before the task starts. */
const printing = (imports: string, expression: string): string => `${imports}
  export const inject = ['llm']
  export function apply(ctx) { console.log(${expression}); ctx.get('appExit')(0) }`

it.each([
  [
    'a service',
    "export const inject = ['workflowEngine']",
    /"workflowEngine"\. Upstream has that service and Keel does not/,
  ],
  ['a module', "import '@deepseek-ai/dsh-workflow'", /Keel does not provide @deepseek-ai\/dsh-workflow/],
  ['a module of Node', "import 'node:later'", /node:later\. It may need a newer Node/],
  ['an export of Node', "import { later } from 'node:zlib'", /'later'\. It may need a newer Node/],
  ['an export', "import { renderToolsSdk } from '@deepseek-ai/dsh-tools'", /"renderToolsSdk" .* has no such export/],
])('names %s that is missing, and the plugin', async (_what, source, message) => {
  const { code, stderr } = await run(`${source}\nexport function apply() {}`)
  expect(code).toBe(1)
  expect(stderr).toMatch(message)
  expect(stderr).toContain('"mine"')
})

it('runs a plugin that needs storage in the headless profile', async () => {
  const source = `export const inject = ['storageDomain']
    export function apply(ctx) { console.log('ran'); ctx.get('appExit')(0) }`
  expect(await run(source)).toMatchObject({ code: 0, stdout: 'ran\n' })
})

it('says that a package which was never built lacks its entry file', async () => {
  const files = { 'unbuilt/package.json': '{ "main": "lib/index.js" }' }
  const { stderr } = await run('export function apply() {}', '- insert: [{ name: ./unbuilt }]', files)
  expect(stderr).toContain('unbuilt lacks its entry file lib/index.js. Build it first.')
})

it('does not hand over a provider name of a stock row that the user configured', async () => {
  const source = `export const inject = ['llm']
    export function apply(ctx) { ctx.llm.registerAdapter(['anthropic'], { async *stream() {} }) }`
  const { code, stderr } = await run(source, '- { id: llm-anthropic, config: { apiKeyEnv: MY_KEY } }')
  expect([code, stderr]).toEqual([1, expect.stringContaining('Provider "anthropic" is already served')])
})

it('lends zod to a plugin that has none', async () => {
  const { stdout } = await run(
    printing("import { z } from 'zod'", 'z.object({ n: z.number().default(1) }).parse({}).n'),
  )
  expect(stdout).toBe('1\n')
})

it('lends yaml too', async () => {
  const imports = "import YAML, { parse } from 'yaml'"
  expect((await run(printing(imports, "YAML.stringify(parse('{ a: 1 }')).trim()"))).stdout).toBe('a: 1\n')
})

it("prefers a plugin's own zod", async () => {
  const own = { 'node_modules/zod/package.json': '{}', 'node_modules/zod/index.js': "exports.z = 'own'" }
  expect((await run(printing("import { z } from 'zod'", 'z'), '', own)).stdout).toBe('own\n')
})

it('gives a plugin the same anonymous id each time', async () => {
  const imports = "import { getOrCreateAnonymousUserId as id } from '@deepseek-ai/dsh-anonymous-user-id'"
  expect((await run(printing(imports, 'id(), id()'))).stdout).toMatch(/^([\da-f-]{36}) \1\n$/)
})

it('does not tell a plugin of the adapters that go as dsh exits', async () => {
  const source = `export const inject = ['llm']
    export function apply(ctx) {
      ctx.on('llm/adapters-updated', () => console.log('heard'))
      ctx.llm.registerAdapter(['mine'], { async *stream() {} })
      ctx.get('appExit')(0)
    }`
  expect(await run(source)).toMatchObject({ code: 0, stdout: 'heard\n' })
})
