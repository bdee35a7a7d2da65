import { chmod, lstat, mkdir, mkdtemp, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { credentialFiles, loadHomeEnv, resolveCredential, storeCredential } from '@dsh-keel/dsh-credentials'
import { describe, expect, it, onTestFinished } from 'vitest'

async function setUp(contents: Record<string, string | Buffer> = {}, env: Record<string, string> = {}) {
  const cwd = await mkdtemp(join(tmpdir(), 'dsh-credentials-'))
  onTestFinished(() => rm(cwd, { recursive: true }))
  const places = { cwd, home: join(cwd, 'home'), env }
  await mkdir(places.home)
  const files = credentialFiles(places)
  for (const [file, text] of Object.entries(contents)) await writeFile(files[file], text, { mode: 0o600 })
  return { places, files, key: async () => (await resolveCredential('KEY', places))?.value }
}

describe('looking up a key', () => {
  it('ranks the four sources, also once the home .env is in the environment', async () => {
    const { places, files, key } = await setUp({ credentials: 'KEY: b', projectEnv: 'KEY=c', homeEnv: 'KEY=d' })
    await loadHomeEnv(places)
    expect(places.env.KEY).toBe('d')
    expect(await resolveCredential('KEY', { ...places, env: { KEY: 'a' } })).toEqual({
      value: 'a',
      source: 'environment',
    })
    expect(await key()).toBe('b')
    await rm(files.credentials)
    expect(await resolveCredential('KEY', places)).toEqual({
      value: 'c',
      source: 'project-env',
      path: files.projectEnv,
    })
    await rm(files.projectEnv)
    expect(await resolveCredential('KEY', places)).toEqual({ value: 'd', source: 'home-env', path: files.homeEnv })
  })

  it('passes over blank values and a .env that is a folder', async () => {
    const { files, key } = await setUp({ credentials: '# none yet\n', homeEnv: 'KEY=d' }, { KEY: ' ' })
    await mkdir(files.projectEnv)
    expect(await key()).toBe('d')
  })

  it.each([
    ['projectEnv', '\uFEFFKEY=secret\r\nB=1\r\n'],
    ['projectEnv', 'stray words\nexport KEY = "secret" # mine'],
    ['projectEnv', Buffer.from("\uFEFFKEY='secret'", 'utf16le')],
    ['credentials', '\uFEFF# mine\r\nKEY: "secret"\r\n'],
    ['credentials', '# mine\rKEY: secret\r'],
    ['credentials', 'version: 1\nrefs:\n  KEY: secret\nrecords:\n  other: { a: 1 }\n'],
  ])('reads %s written as %j', async (file, text) => {
    expect(await (await setUp({ [file]: text })).key()).toBe('secret')
  })

  it.each(['A: b\nKEY: "hunter2', '\nKEY=hunter2: x', 'A: b\nKEY: [hunter2]', 'KEY: a\nKEY: hunter2', 'A: b\nKEY: ""'])(
    'gives the line of a fault in %j and quotes nothing',
    async (credentials) => {
      const error = await (await setUp({ credentials })).key().catch((thrown) => thrown)
      expect(error.message).toContain('.credentials.yaml:2: ')
      expect(error.message).not.toContain('hunter2')
    },
  )

  it('refuses a credentials file that others can read', async () => {
    const { files, key } = await setUp({ credentials: 'KEY: b' })
    await chmod(files.credentials, 0o640)
    await expect(key()).rejects.toThrow('chmod 600')
  })

  it.each(['DSH_PERMISSION_MODE', 'PATH', 'NODE_OPTIONS', 'LD_PRELOAD'])(
    'refuses a .env that sets %s',
    async (name) => {
      const { places, key } = await setUp({ projectEnv: `KEY=c\n${name}=x`, homeEnv: `A=1\n${name}=x` })
      await expect(loadHomeEnv(places)).rejects.toMatchObject({ code: 'LAUNCH_VARIABLE' })
      await expect(key()).rejects.toThrow(`sets ${name}`)
      expect(places.env).toEqual({})
    },
  )

  it('does not mind what a project .env sets if it supplies nothing', async () => {
    expect(await (await setUp({ projectEnv: 'NODE_OPTIONS=x', homeEnv: 'KEY=d' })).key()).toBe('d')
  })
})

describe('storing a key', () => {
  it.each([
    [undefined, 'KEY: "123"\n'],
    ['# mine\nA: b # first\nKEY: old\n', '# mine\nA: b # first\nKEY: "123"\n'],
    ['version: 1\nrefs:\nrecords: { a: 1 }\n', 'version: 1\nrefs:\n  KEY: "123"\nrecords: { a: 1 }\n'],
  ])('adds to %j', async (credentials, expected) => {
    const { places, key } = await setUp(credentials ? { credentials } : {})
    const path = await storeCredential('KEY', ' 123\n', places)
    expect(await readFile(path, 'utf8')).toBe(expected)
    expect((await stat(path)).mode & 0o777).toBe(0o600)
    expect(await key()).toBe('123')
  })

  it('writes through a link, and keeps comments', async () => {
    const { places, files } = await setUp({ projectEnv: '# mine\n' })
    await symlink(files.projectEnv, files.credentials)
    await storeCredential('KEY', 'new', places)
    expect((await lstat(files.credentials)).isSymbolicLink()).toBe(true)
    expect(await readFile(files.projectEnv, 'utf8')).toMatch(/# mine\s+KEY: new/)
  })

  it('leaves a broken file as it is', async () => {
    const { places, files } = await setUp({ credentials: 'A: "b' })
    await expect(storeCredential('KEY', 'new', places)).rejects.toMatchObject({ code: 'INVALID_CREDENTIALS' })
    expect(await readFile(files.credentials, 'utf8')).toBe('A: "b')
  })
})
