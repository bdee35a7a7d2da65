import { symlinkSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { start } from './support.ts'

const files = {
  '.git/HEAD': 'needle',
  '.gitignore': 'deps/\n',
  '.github/ci.yml': 'needle',
  'a.ts': 'needle one\r\nhay\r\n  needle two',
  'deps/lib/index.ts': 'needle',
  'deps/lib/only.c': '',
  "src/it's 中文.ts": 'hay\nneedle -x $(hi)\n',
  'src/b.md': 'NEEDLE',
}
const quoted = "src/it's 中文.ts"

describe('glob', () => {
  it('finds files by name', async () => {
    const app = await start({ files })
    const glob = async (pattern: string, path?: string): Promise<string[]> =>
      (await app.ask('glob', { pattern, path })).text.split('\n')

    expect(await glob('*.ts')).toEqual(['a.ts', quoted])
    expect(await glob('./*.ts')).toEqual(['a.ts'])
    expect(await glob('**/*')).toEqual(['.github/ci.yml', '.gitignore', 'a.ts', 'src/b.md', quoted])
    expect(await glob('*.{ts,md}', 'src')).toEqual(['src/b.md', quoted])
    expect(await glob('../*.ts', 'src')).toEqual(['a.ts'])
    expect(await glob(`${app.cwd}/src/**/*.md`)).toEqual(['src/b.md'])
    expect(await glob('*.c')).toEqual(['deps/lib/only.c'])
    expect(await glob('HEAD')).toEqual(['No files found'])
  })

  it('lists links, but not ignored ones or what lies behind a link to a folder', async () => {
    const app = await start({ files: { ...files, 'AGENTS.md': '' } })
    symlinkSync('AGENTS.md', app.path('CLAUDE.md'))
    symlinkSync('../AGENTS.md', app.path('deps/ignored.md'))
    symlinkSync('src', app.path('linked'))
    expect((await app.ask('glob', { pattern: '*.md' })).text).toBe('AGENTS.md\nCLAUDE.md\nsrc/b.md')
    expect((await app.ask('glob', { pattern: 'CLAUDE.md' })).text).toBe('CLAUDE.md')
  })

  it('lists 100 paths, and saves all of them where read can get them', async () => {
    const app = await start({ files: Object.fromEntries(Array.from({ length: 130 }, (_, i) => [`f${100 + i}`, ''])) })
    const { text } = await app.ask('glob', { pattern: 'f*' })
    expect(text).toContain('f199\n\n(Showing 100 of 130 paths.')
    expect(app.lastView()).toMatchObject({ card: 'search', shape: 'paths', truncated: true, total: 130 })
    expect((await app.ask('read', { file_path: /\/\S+\.txt/.exec(text)![0] })).text).toContain('130: f229')
  })
})

describe('grep', () => {
  it('groups matching lines by file', async () => {
    const app = await start({ files })
    const grep = async (args: object): Promise<string> => (await app.ask('grep', args)).text

    expect(await grep({ pattern: 'needle' })).toBe(
      `Found 4 matches\n\n.github/ci.yml\nLine 1: needle\n\na.ts\nLine 1: needle one\nLine 3:   needle two\n\n${quoted}\nLine 2: needle -x $(hi)`,
    )
    expect(await grep({ pattern: '(?i)needle', include: '*.md' })).toBe('Found 1 match\n\nsrc/b.md\nLine 1: NEEDLE')
    expect(await grep({ pattern: '-x \\$\\(hi', path: quoted })).toContain(`Found 1 match\n\n${quoted}\n`)
    expect(await grep({ pattern: 'needle', path: '.github' })).toContain('.github/ci.yml')
    expect(await grep({ pattern: 'needle', include: '.github/**' })).toContain('Found 1 match\n\n.github/ci.yml')
    expect(await grep({ pattern: 'needle', path: 'deps' })).toContain('deps/lib/index.ts')
    expect(await grep({ pattern: 'one$' })).toContain('Found 1 match')
    expect(await grep({ pattern: "'; echo injected; '" })).toBe('No matches found')
  })

  it('shows 250 matches and the start of a long line, however much there is', async () => {
    const app = await start({ files: { a: `${'x'.repeat(100_000)}\n`, b: `${'x'.repeat(200)}\n`.repeat(50_000) } })
    expect((await app.ask('grep', { pattern: 'x', path: 'a' })).text).toBe(
      `Found 1 match\n\na\nLine 1: ${'x'.repeat(2000)}... (line truncated to 2000 chars)`,
    )
    const { text } = await app.ask('grep', { pattern: 'x', path: 'b' })
    expect(text).toMatch(/\nLine 250: x+\n\n\(Showing 250 of \d+ matches\. The search was stopped early/)
  })

  it('is not confused by a binary file or a newline in a name', async () => {
    const app = await start({ files: { a: `hit\n${'.\n'.repeat(100_000)}\0hit\n`, 'b\nc': 'hit\n' } })
    const { text } = await app.ask('grep', { pattern: 'hit' })
    expect(text).toBe('Found 2 matches\n\na\nLine 1: hit\n\nb\nc\nLine 1: hit')
  })
})

it.each([
  ['grep', { pattern: '(' }, 'SEARCH_INVALID_PATTERN'],
  ['grep', { pattern: 'a\0' }, 'SEARCH_INVALID_PATTERN'],
  ['glob', { pattern: '{a' }, 'SEARCH_INVALID_PATTERN'],
  ['grep', { pattern: 'a', path: 'missing' }, 'FS_NOT_FOUND'],
  ['glob', { pattern: '*', path: 'a.ts' }, 'FS_NOT_DIRECTORY'],
  ['glob', { pattern: '' }, 'INVALID_ARGS'],
])('%s refuses %j', async (tool, args, code) => {
  const app = await start({ files })
  expect((await app.ask(tool, args)).code).toBe(code)
})
