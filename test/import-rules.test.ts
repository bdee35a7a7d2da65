import { expect, it } from 'vitest'
import { checkImports } from '../scripts/lib/import-rules.ts'
import { checkProcessUse } from '../scripts/lib/process-rules.ts'
import { scratch } from './support/index.ts'

/** A package with one source file. */
function pkg(name: string, source: string, manifest: object = {}): Record<string, string> {
  return {
    [`packages/${name}/package.json`]: JSON.stringify({ name, ...manifest }),
    [`packages/${name}/src/index.ts`]: source,
  }
}
const needs = (name: string) => ({ dependencies: { [name]: '*' } })
const check = (...packages: Record<string, string>[]) =>
  checkImports(scratch(Object.assign({ 'apps/.keep': '' }, ...packages)).cwd)

it('accepts declared imports that point down or along a layer', () => {
  expect(
    check(
      pkg('common', `import 'node:fs'; const text = "import 'left-pad'"`),
      pkg('llm', "import 'common/text'", needs('common')),
      pkg('tools', "import 'llm'", { peerDependencies: { llm: '*' } }),
    ),
  ).toEqual([])
})

it.each([
  "import type { A } from 'yaml'",
  "export * from 'yaml/util'",
  "export { a } from 'yaml'",
  "await import('yaml')",
  "type A = import('yaml').A",
  "declare module 'yaml' {}",
  "require('yaml')",
  "createRequire(import.meta.url).resolve('yaml')",
])('wants a dependency for %s', (source) => {
  expect(check(pkg('llm', `\n${source}`, { devDependencies: { yaml: '*' } }))).toEqual([
    "packages/llm/src/index.ts:2: yaml is not in the package's dependencies or peers.",
  ])
})

it('refuses an import from a higher layer, or by a path out of the package', () => {
  expect(check(pkg('llm', "import 'skill'\nimport '../../skill/src'", needs('skill')), pkg('skill', ''))).toEqual([
    'packages/llm/src/index.ts:1: skill is in a higher layer (features, above core).',
    'packages/llm/src/index.ts:2: ../../skill/src is outside the package.',
  ])
})

it('refuses a cycle within a layer', () => {
  expect(check(pkg('llm', "import 'tools'", needs('tools')), pkg('tools', "import 'llm'", needs('llm')))).toEqual([
    'Cycle: packages/llm -> packages/tools -> packages/llm',
  ])
})

it.each(['dependencies', 'peerDependencies', 'devDependencies'])('refuses unused %s', (field) => {
  expect(check(pkg('llm', '', { [field]: { yaml: '*' } }))).toEqual(['packages/llm/package.json: yaml is not used.'])
})

it('refuses a package that has no layer', () => {
  expect(check(pkg('novel', ''))).toEqual(['packages/novel: is in no layer. Add it to scripts/lib/layers.ts.'])
})

it('keeps packages from the folder, the variables and the handlers of the process, unless a comment gives a reason', () => {
  const source = `process.cwd(); const text = 'process.env'
    process.on('exit', () => homedir())
    // Uses the process: it is a test.
    process.env.A
    process.env.B`
  const problems = checkProcessUse(scratch({ 'apps/.keep': '', ...pkg('llm', source) }).cwd)
  expect(problems.map((line) => /:(\d+: \S+)\./.exec(line)[1])).toEqual([
    '1: process.cwd',
    '2: process.on',
    '2: homedir',
    '5: process.env',
  ])
})
