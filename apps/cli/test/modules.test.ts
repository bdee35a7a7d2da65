import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { DSH_BIN, scratch } from '../../../test/support/index.ts'
import { runWiring, withModel } from './boot-support.ts'

const printed = (stdout: string): object => ({ code: 0, stdout: `${stdout}\n`, stderr: '' })
const dist = join(DSH_BIN, '../../dist')

describe('TypeScript plugins', () => {
  it.each([undefined, '{}', '{"type":"commonjs"}', '{"type":"module"}'])(
    'load in full beside the package.json %s',
    async (manifest) => {
      const result = await runWiring({
        'p.ts': `
        import { Context, Service } from '@deepseek-ai/cordis'
        import { ToolResult } from '@deepseek-ai/dsh-tools'
        import { a } from './a.js'
        import { b } from './lib'
        import { c } from 'typed'
        import { d } from './d.js'
        enum Colour { Red = 7 }
        class Box { constructor(readonly size: number, public result?: ToolResult) {} }
        export default class extends Service {
          constructor(ctx: Context) { super(ctx, 'x'); console.log(a, b, c, d, Colour.Red, new Box(2).size) }
        }`,
        'a.ts': 'export const a: string = "a"',
        'lib/index.ts': 'namespace N { export const b = "b" }\nexport const { b } = N',
        'd.js': 'export const d = "d"',
        'node_modules/typed/package.json': '{"name":"typed","exports":"./index.ts"}',
        'node_modules/typed/index.ts': 'export const c = "c" as const',
        ...(manifest && { 'package.json': manifest }),
      })
      expect(result).toEqual(printed('a b c d 7 2'))
    },
  )

  it('are compiled again after an edit, and run with a damaged or unwritable cache', async () => {
    const source = (word: string): string => `export const apply = (): void => console.log('${word}')`
    const box = scratch({ 'cordis.yml': '- name: ./p.ts', 'p.ts': source('one') })
    const run = (): Promise<object> => box.dsh(['--config', 'cordis.yml'])
    expect(await run()).toEqual(printed('one'))
    box.write({ 'p.ts': source('two') })
    expect(await run()).toEqual(printed('two'))

    const cache = join(box.dshHome, 'cache')
    const entries = readdirSync(cache).map((name) => join(cache, name))
    expect(entries).toHaveLength(2)
    for (const entry of entries) box.write({ [entry]: readFileSync(entry).fill(88, 70) })
    expect(await run()).toEqual(printed('two'))

    rmSync(cache, { recursive: true })
    box.write({ [cache]: 'a file where the folder should be' })
    expect(await run()).toEqual(printed('two'))
  })
})

describe("the installation's modules", () => {
  it('beat a copy near the plugin, for import and require, under either name', async () => {
    const result = await runWiring({
      'p.cjs': `
        const { ToolRuntime } = require('@deepseek-ai/dsh-tools')
        const Schema = require('@deepseek-ai/schemastery')
        exports.inject = ['tools']
        exports.Config = Schema.object({ size: Schema.number().default(require('./size.ts').size) })
        exports.apply = async (ctx, config) => {
          const imported = await import('@dsh-keel/dsh-tools')
          console.log(ctx.tools instanceof ToolRuntime, imported.default === ToolRuntime, config.size)
          console.log(Schema === (await import('@deepseek-ai/schemastery')).default, ctx instanceof require('@deepseek-ai/cordis').Context)
          console.log(require('@deepseek-ai/dsh-home-paths/package.json').version)
        }`,
      'size.ts': 'export const size: number = 3',
      'node_modules/@deepseek-ai/dsh-tools/index.js': "throw new Error('the wrong copy')",
      'cordis.yml': "- name: ./p.cjs\n- name: '@deepseek-ai/dsh-tools'\n- name: '@deepseek-ai/dsh-system-prompt'",
    })
    const { version } = JSON.parse(readFileSync(join(dist, '../package.json'), 'utf8'))
    expect(result).toEqual(printed(`true true 3\ntrue true\n${version}`))
  })

  it('all load, and their classes keep their names', async () => {
    const packages = Object.keys(JSON.parse(readFileSync(join(dist, '../package.json'), 'utf8')).devDependencies)
    const names = packages
      .filter((name) => name.startsWith('@dsh-keel/'))
      .flatMap((name) => {
        const { exports } = JSON.parse(readFileSync(join(dist, '../node_modules', name, 'package.json'), 'utf8'))
        return Object.keys(exports)
          .filter((subpath) => !subpath.endsWith('.json'))
          .map((subpath) => name + subpath.slice(1))
      })
    const result = await runWiring({
      'p.mjs': `
        for (const name of ${JSON.stringify(names)}) {
          const exports = await import(name)
          for (const [key, value] of Object.entries(exports)) {
            if (typeof value === 'function' && /^class\\b/.test(Function.prototype.toString.call(value)) && key !== 'default' && exports[value.name] !== value) console.log(name, key, value.name)
          }
        }
        export const apply = () => console.log('checked')`,
    })
    expect(result).toEqual(printed('checked'))
  })

  it("leave other packages of upstream's scope alone, but not those that an upstream install linked", async () => {
    const box = scratch({
      '../dsh-home/profiles/mine/package.json': '{"dsh":{"profile":{"bundles":["@deepseek-ai/dsh-extra"]}}}',
      '../dsh-home/profiles/mine/node_modules/@deepseek-ai/dsh-extra/package.json':
        '{"name":"@deepseek-ai/dsh-extra","type":"module","exports":{"import":"./main.js"},"dsh":{"bundle":{"patch":"p.yml"}}}',
      '../dsh-home/profiles/mine/node_modules/@deepseek-ai/dsh-extra/p.yml':
        "- insert: [{ name: '@deepseek-ai/dsh-extra' }]",
      '../dsh-home/profiles/mine/node_modules/@deepseek-ai/dsh-extra/main.js':
        "export const apply = () => import('@deepseek-ai/dsh-workflow').catch((error) => console.log(error.message))",
      '../dsh-home/profiles/node_modules/@deepseek-ai/dsh-workflow/index.js': '',
    })
    expect(await box.dsh(['--profile', 'mine'])).toEqual(
      printed(
        'Keel does not provide @deepseek-ai/dsh-workflow, and no package of that name is installed near the plugin.',
      ),
    )
  })

  it('are offered to a plain Node process by `register`', () => {
    const box = scratch({
      'main.ts': "import { defineTool } from '@deepseek-ai/dsh-tools'\nconsole.log(typeof defineTool as string)",
    })
    const args = ['--import', join(dist, 'register.mjs'), 'main.ts']
    expect(
      execFileSync(process.env.DSH_TEST_NODE ?? process.execPath, args, {
        cwd: box.cwd,
        env: box.env,
        encoding: 'utf8',
      }),
    ).toBe('function\n')
  })
})

describe('rows', () => {
  it('may name a folder, and list every file that they loaded', async () => {
    const { stdout } = await runWiring({
      'cordis.yml': '- name: ./pkg',
      'pkg/package.json': '{"name":"pkg","exports":"./main.mjs"}',
      'pkg/main.mjs':
        "import '../helper.cjs'\nexport const apply = (ctx) => console.log(ctx.keelLaunch.loadedFiles().filter((file) => file.startsWith(process.cwd())).map((file) => file.split('/work/')[1]).sort().join())",
      'helper.cjs': "require('./deep.cjs')",
      'deep.cjs': '',
    })
    expect(stdout).toBe('cordis.yml,deep.cjs,helper.cjs,pkg/main.mjs\n')
  })

  it('are isolated by groups, wait for the services that they list, and see them in !!js', async () => {
    const result = await runWiring({
      'give.mjs': "export const apply = (ctx, config) => ctx.provide('word', config.word)",
      'say.mjs': 'export const apply = (ctx, config) => console.log(config.text)',
      'cordis.yml': `
- { name: ./say.mjs, inject: [word], config: { text: !!js "'outer ' + ctx.word" } }
- { name: ./say.mjs, inject: [word], disabled: !!js "ctx.word === 'a'", config: { text: never } }
- { name: ./absent.mjs, disabled: !!js process.pid > 0 }
- { name: ./give.mjs, config: { word: a } }
- group: true
  isolate: { word: true }
  config:
    - { name: ./give.mjs, config: { word: b } }
    - { name: ./say.mjs, inject: [word], disabled: !!js "ctx.word === 'a'", config: { text: !!js "'inner ' + word" } }`,
    })
    expect(result).toEqual(printed('outer a\ninner b'))
  })

  it("run a task from a wiring written for upstream, with upstream's plumbing rows", async () => {
    const rows = [
      'subprocess-local',
      'headless/startup',
      'llm',
      'session',
      'system-prompt',
      'tools',
      'agent',
      'agent-loop',
    ]
    const wiring = `${rows.map((name) => `- name: '@deepseek-ai/dsh-${name}'`).join('\n')}\n- name: ./model.mjs\n`
    const runner =
      "- { name: '@deepseek-ai/dsh-headless', inject: [headlessStartup], config: { task: !!js ctx.headlessStartup.task } }"
    for (const text of [wiring, wiring + runner]) {
      const box = withModel({ 'cordis.yml': text })
      expect(await box.dsh(['go', '--config', 'cordis.yml', '--model', 'mock/two'])).toEqual(printed('answer from two'))
    }
  })
})

it("gives plugins the kernel's timer and Node 22's collection helpers on every Node", async () => {
  const result = await runWiring({
    'p.mjs': `
      export const inject = ['timer']
      export async function apply(ctx) {
        await ctx.timeout(1)
        const parity = (n) => n % 2
        const doubled = await Array.fromAsync((async function* () { yield 1; yield 2 })(), async (n) => n * 2)
        console.log(JSON.stringify([Object.groupBy([1, 2, 3], parity), [...Map.groupBy([1, 2, 3], parity)], doubled]))
      }`,
    'cordis.yml': "- name: '@deepseek-ai/cordis-plugin-timer'\n- name: ./p.mjs\n",
  })
  expect(result).toEqual(printed('[{"0":[2],"1":[1,3]},[[1,[1,3]],[0,[2]]],[2,4]]'))
})
