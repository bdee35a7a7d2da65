import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { DSH_BIN, requireProgram, scratch, type Scratch } from './support/index.ts'

const ROOT = join(import.meta.dirname, '..')
const TUTORIAL = 'docs/writing-plugins.md'

const EMPTY_INSTALLATION = `{
  version: '', dist: '', build: '', files: {}, bundles, hooksFile: '', folders: () => [], load: Object, import: Object }`

/** Declarations that a page's sample leaves to its reader. */
const GIVENS: Record<string, string> = {
  'packages/testkit/README.md': `import * as myPlugin from './src/index.ts'`,
  'packages/jobs/README.md': `const deployment = { finished: Promise.resolve(), cancel() {}, takeLog: () => '' }`,
  'packages/session-view/README.md': `import { mount } from '@dsh-keel/dsh-testkit'
    const { agent } = await mount()`,
  'packages/conversation/README.md': `import { mount, say } from '@dsh-keel/dsh-testkit'
    const { ctx } = await mount({ model: [say('Fixed.')] })`,
  'packages/loader/README.md': `import { Context } from '@deepseek-ai/cordis'
    import { compose, Importer, Tree, type Installation } from '@dsh-keel/dsh-loader'
    const home = 'loader-home'
    const bundles = { '@dsh-keel/dsh-base': [], '@dsh-keel/dsh-headless': [] }
    const installation: Installation = ${EMPTY_INSTALLATION}`,
  'packages/host/README.md': `import { createHost } from '@dsh-keel/dsh-host'
    import type {} from '@dsh-keel/dsh-tools'
    const [cwd, home, env] = ['.', 'host-home', {}]
    const bundles = { '@dsh-keel/dsh-base': [], '@dsh-keel/dsh-headless': [] }
    const installation = ${EMPTY_INSTALLATION}`,
  'packages/command-line/README.md': `import { defineAction, report, type Command } from '@dsh-keel/dsh-command-line'
    import type {} from '@dsh-keel/dsh-llm'`,
}

/** Makes a sample that uses `ctx` and imports nothing the body of a tool. */
const asTool = (body: string): string => `import type { Context } from '@deepseek-ai/cordis'
  import type {} from '@dsh-keel/dsh-fs'
  import type {} from '@dsh-keel/dsh-sandbox-policy'
  import type {} from '@dsh-keel/dsh-jobs'
  export const inject = ['tools', 'fs', 'jobs']
  export const apply = (ctx: Context) => ctx.tools.register({
    name: 'sample', description: '', parameters: {}, output: { schema: {}, render: () => [] },
    async execute(_args, exec) {
      if (!exec.agent) throw new Error('There is no agent.')
      ${body}
      return null
    },
  })`

function sampleOf(page: string, text: string, index: number): { file: string; text: string; command: string } {
  const file = `${page.replace(/\W/g, '-')}-${index}.ts`
  const whole = `${GIVENS[page] ?? ''}\n${text}`
  if (!/^import /m.test(whole) && /\bctx\./.test(text)) {
    const command = `echo '- insert: [{ name: ./${file} }]' > tool.yml && dsh tools call sample --patch tool.yml`
    return { file, text: asTool(whole), command }
  }
  const isPlugin = /^export (?:default|(?:async )?function apply|const apply)/m.test(text)
  return { file, text: whole, command: `dsh plugin ${isPlugin ? 'check' : 'test'} ${file}` }
}

function pages(): string[] {
  const inside = (dir: string): string[] => readdirSync(join(ROOT, dir)).map((name) => join(dir, name))
  const readmes = ['packages', 'apps', 'demos'].flatMap(inside).map((dir) => join(dir, 'README.md'))
  return [...inside('.'), ...inside('docs'), ...readmes].filter(
    (path) => path.endsWith('.md') && existsSync(join(ROOT, path)),
  )
}

function blocksOf(page: string): { language: string; text: string }[] {
  const blocks = readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)
  return [...blocks].map(([, language, text]) => ({ language: language.replace('typescript', 'ts'), text }))
}

/** A shell with this checkout's `dsh` on its PATH. Commands give their exit code, and stdout and stderr together. */
function shellOf(box: Scratch) {
  const bin = join(box.root, 'bin')
  mkdirSync(bin)
  symlinkSync(DSH_BIN, join(bin, 'dsh'))
  symlinkSync(process.env.DSH_TEST_NODE ?? process.execPath, join(bin, 'node'))
  const env = {
    ...box.env,
    PATH: `${bin}:${box.env.PATH}`,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  }
  return (command: string, cwd: string) =>
    new Promise<{ code: unknown; output: string }>((resolve) => {
      const done = (error, output) => resolve({ code: error?.code ?? 0, output })
      execFile('bash', ['-c', `exec 2>&1; ${command}`], { cwd, env }, done).stdin.end()
    })
}

/** Type-checks a plugin's folder with its own tsconfig.json, as if its dev dependencies were installed. */
async function expectToCompile(box: Scratch, shell: ReturnType<typeof shellOf>, dir: string): Promise<void> {
  const copy = join(box.root, 'typed')
  cpSync(dir, copy, { recursive: true, filter: (path) => !path.endsWith('node_modules') })
  if (!existsSync(join(copy, 'node_modules'))) symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'))
  // The workspace's packages are read from their sources, which need a newer library than their declarations do.
  const compilerOptions = { customConditions: ['keel-source'], lib: ['es2023', 'es2024.string'] }
  box.write({
    [join(copy, 'all.json')]: JSON.stringify({ extends: './tsconfig.json', compilerOptions, include: ['.'] }),
  })
  expect(await shell('node_modules/.bin/tsc -p all.json', copy)).toEqual({ code: 0, output: '' })
}

/** `…` matches any text, and a last line that ends with it also matches the lines after it. */
function patternOf(shown: string): RegExp {
  const parts = shown.trimEnd().split('…')
  return new RegExp(`^${parts.map((part) => part.replace(/[^\w\s]/g, '\\$&')).join('.*')}\\n?$`, 's')
}

it.skipIf(!requireProgram('npm'))(`${TUTORIAL} can be followed step by step`, { timeout: 240_000 }, async () => {
  const box = scratch()
  const shell = shellOf(box)
  let cwd = box.cwd
  let isCompiled = false
  for (const { language, text } of blocksOf(TUTORIAL)) {
    expect(['ts', 'console']).toContain(language)
    if (language === 'ts') {
      box.write({ [join(cwd, /^\/\/ (\S+)\n/.exec(text)[1])]: text })
      isCompiled = false
      continue
    }
    for (const entry of text.split(/^\$ /m).slice(1)) {
      const [command, shown] = entry.split(/\n(.*)/s, 2)
      if (command.startsWith('cd ')) cwd = join(cwd, command.slice(3))
      else {
        const { code, output } = await shell(command, cwd)
        expect(output, command).toMatch(patternOf(shown))
        expect(code, command).toBe(shown.includes('dsh: The call failed') ? 1 : 0)
      }
    }
    if (!isCompiled) await expectToCompile(box, shell, cwd)
    isCompiled = true
  }

  box.write({
    [join(cwd, 'src/count-words.ts')]: box.read(join(cwd, 'src/count-words.ts')).replace('} words', '} things'),
  })
  expect(await shell('npm test -- test/replay.test.ts', cwd)).toEqual({
    code: 1,
    output: expect.stringContaining('3 things'),
  })
})

it('every other TypeScript sample compiles and runs', { timeout: 240_000 }, async () => {
  const samples = pages().flatMap((page) =>
    blocksOf(page)
      .filter(({ language }) => language === 'ts' && page !== TUTORIAL)
      .map(({ text }, index) => sampleOf(page, text, index)),
  )
  expect(samples.length).toBeGreaterThan(3)

  // The samples run in a new plugin's folder, with the files that they name.
  const box = scratch()
  const shell = shellOf(box)
  const setUp = `dsh plugin new sample && cd sample && cp demo.patch.yml plugin.patch.yml && echo [] > mine.yml &&
    touch notes.md &&
    dsh --patch plugin.patch.yml greet-them && dsh sessions export --output test/greet.jsonl &&
    dsh sessions export --format jsonl --output run.jsonl`
  expect(await shell(setUp, box.cwd)).toMatchObject({ code: 0 })
  const dir = join(box.cwd, 'sample')
  box.write(Object.fromEntries(samples.map(({ file, text }) => [join(dir, file), text])))
  await expectToCompile(box, shell, dir)

  for (const { file, text, command } of samples) {
    // The two runners agree on `it` and `test`.
    box.write({ [join(dir, file)]: text.replace("from 'vitest'", "from 'node:test'") })
    const { code, output } = await shell(command, dir)
    expect(code, `${file}\n${output}`).toBe(0)
  }
})
