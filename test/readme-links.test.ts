import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { resolveLinks } from '../scripts/lib/stamp.ts'
import { listPackages, ROOT } from '../scripts/lib/workspace.ts'

const SOURCE = { url: 'https://example.invalid/keel', tag: 'v1' }

it('turns a relative link into an address, or with no repository into a path', () => {
  const link = 'See [`bash`](../../docs/tools.md#bash).'
  expect(resolveLinks(link, 'packages/a', SOURCE)).toBe(`See [\`bash\`](${SOURCE.url}/blob/v1/docs/tools.md#bash).`)
  expect(resolveLinks(link, 'packages/a')).toBe("See `bash` (`docs/tools.md#bash` in Keel's repository).")
  expect(resolveLinks('![page](page.png)', 'apps/a', SOURCE)).toBe(`![page](${SOURCE.url}/raw/v1/apps/a/page.png)`)
})

it('leaves code, anchors and addresses alone', () => {
  const text = '[a](#limits) [b](https://example.invalid) `list[0](x)`\n```js\nlist[0](x)\n```\n'
  expect(resolveLinks(text, 'packages/a', SOURCE)).toBe(text)
})

it('finds what the README of each package links to', () => {
  const targets = listPackages(ROOT).flatMap(({ dir, path }) => {
    const readme = resolveLinks(readFileSync(join(dir, 'README.md'), 'utf8'), path, SOURCE)
    return readme.match(/(?<=\/(?:blob|raw)\/v1\/)[^#)]+/g) ?? []
  })
  expect(targets).toContain('docs/cli.md')
  expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([])
})
