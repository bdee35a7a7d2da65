import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Validator } from '@cfworker/json-schema'
import { expect, it } from 'vitest'
import { parse } from 'yaml'

const ROOT = join(import.meta.dirname, '../../..')
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8')

it('has the reference that the code gives (`npm run docs` rewrites it)', () => {
  const script = 'apps/cli/scripts/reference/write.ts'
  const stale = execFileSync('node_modules/.bin/tsx', ['--conditions=keel-source', script, '--check'], { cwd: ROOT })
  expect(String(stale)).toBe('')
})

it('says what each row setting means', () => {
  expect(read('docs/rows.md').match(/^.*\|  \|$/gm)).toBeNull()
})

const accepts = (yaml: string) =>
  new Validator(JSON.parse(read('apps/cli/patch.schema.json')), '7').validate(parse(yaml, { logLevel: 'error' })).valid

it('accepts the stock bundles and the patches in the manual', () => {
  const inside = (dir: string) => readdirSync(join(ROOT, dir)).map((name) => join(dir, name))
  const samples = inside('docs')
    .filter((path) => path.endsWith('.md'))
    .flatMap((path) =>
      [...read(path).matchAll(/^```yaml\n((?:#.*\n)*- (?:id|insert):[^]*?)^```/gm)].map(([, text]) => text),
    )
    // An expression is read as text here, whatever it stands for.
    .filter((text) => !text.includes('!!js'))
  expect(samples.length).toBeGreaterThan(5)
  expect([...samples, ...inside('apps/cli/bundles').map(read)].filter((text) => !accepts(text))).toEqual([])
})

it.each([
  '- { id: budget, config: { maxStep: 5 } }',
  '- { id: budget, config: { maxSteps: many } }',
  '- { id: sandbox-policy, config: { mode: readonly } }',
  '- { id: budget, confg: {} }',
  '- { name: ./plugin.ts }',
])('refuses %s', (patch) => expect(accepts(patch)).toBe(false))
