import { renameSync, symlinkSync } from 'node:fs'
import { chmod, chown, mkdir, readdir, stat, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as sandboxPolicy from '@dsh-keel/dsh-sandbox-policy'
import { mount, type MountOptions, type TestApp } from '@dsh-keel/dsh-testkit'
import { describe, expect, it, onTestFinished } from 'vitest'
import type { FileSystem, FsTarget } from '../src/index.ts'
import LocalFileSystem from '../src/local.ts'
import { withEntry } from '../src/local/paths.ts'

async function start(
  files: MountOptions['files'],
): Promise<TestApp & { fs: FileSystem; at(path: string): Promise<FsTarget> }> {
  const app = await mount({ files, plugins: (cwd) => [[LocalFileSystem, { cwd }]] })
  onTestFinished(app.dispose)
  const fs = app.ctx.get('fs')!
  return { ...app, fs, at: (path) => fs.resolve(path) }
}

const failure = (code: string): object => ({ name: 'FsError', code })
const isRoot = process.getuid?.() === 0

describe('with no policy', () => {
  it('resolves links, and describes what is there', async () => {
    const { fs, at, cwd } = await start({ 'dir/a b': 'text' })
    await symlink('dir/a b', join(cwd, 'link'))
    await symlink('nowhere', join(cwd, 'dangling'))
    const link = await at('link')

    expect(link).toEqual({ targetKey: join(cwd, 'dir/a b'), displayPath: join(cwd, 'link') })
    expect(fs.fileUrl(link)).toBe(pathToFileURL(fs.processPath(link)).href)
    expect([fs.contains(await at('dir'), link), fs.contains(await at('di'), link)]).toEqual([true, false])
    expect(await fs.stat(link)).toEqual({ type: 'file', size: 4, version: expect.any(String) })
    expect(await fs.stat(await at('/'))).toMatchObject({ type: 'directory' })
    expect(await fs.stat(await at('dangling'))).toBeUndefined()
    expect(await fs.lstat('link')).toMatchObject({ type: 'symlink' })
    expect(await fs.listDir(await at('.'))).toMatchObject([
      { name: 'dangling', type: 'other' },
      { name: 'dir', type: 'directory' },
      { name: 'link', type: 'file', size: 4, target: link },
    ])
    await expect(fs.listDir(link)).rejects.toMatchObject(failure('FS_NOT_DIRECTORY'))
    expect(fs.sandboxMode).toBeUndefined()
  })

  it('reads text whole or in pieces, and bytes up to a limit', async () => {
    const text = `a${'中😀'.repeat(100_000)}`
    const { fs, at } = await start({ text, bytes: Uint8Array.of(0, 255), cut: Buffer.from('中').subarray(0, 2) })
    const drain = async (path: string): Promise<string> => {
      let all = ''
      for await (const chunk of await fs.streamText(await at(path))) all += chunk
      return all
    }
    expect([await fs.readText(await at('text')), await drain('text')]).toEqual([text, text])
    expect(await drain('cut')).toBe('\ufffd')
    await expect(drain('bytes')).rejects.toMatchObject(failure('FS_NOT_TEXT'))
    await expect(drain('missing')).rejects.toMatchObject(failure('FS_NOT_FOUND'))
    expect([...(await fs.readBytes(await at('bytes'), undefined, 2))]).toEqual([0, 255])
    await expect(fs.readBytes(await at('bytes'), undefined, 1)).rejects.toMatchObject(failure('FS_TOO_LARGE'))
    await expect(fs.readText(await at('/dev/null'))).rejects.toMatchObject(failure('FS_NOT_REGULAR_FILE'))
  })

  it('lets only one of two writers replace a version', async () => {
    const { fs, at, read } = await start({})
    const target = await at('f')
    const { version } = await fs.writeText(target, 'first', { kind: 'createIfAbsent' })
    const write = (text: string): Promise<unknown> => fs.writeText(target, text, { kind: 'replaceIfVersion', version })

    expect(await Promise.allSettled([write('second'), write('third')])).toMatchObject([
      { value: { operation: 'update', before: 'first', after: 'second' } },
      { reason: failure('FS_STALE_VERSION') },
    ])
    expect(await read('f')).toBe('second')
  })

  it('changes nothing once cancelled', async () => {
    const { fs, at, cwd } = await start({})
    const write = fs.writeText(await at('f'), 'x', undefined, AbortSignal.abort())
    await expect(write).rejects.toMatchObject(failure('FS_ABORTED'))
    expect(await readdir(cwd)).toEqual([])
  })

  it("keeps a file's owner as root, and respects a read-only file as anyone else", async () => {
    const { fs, at, cwd } = await start({ f: 'old' })
    const path = join(cwd, 'f')
    await (isRoot ? chown(path, 1234, 1234) : chmod(path, 0o444))
    const write = fs.writeText(await at('f'), 'new')
    if (isRoot) expect(await write.then(() => stat(path))).toMatchObject({ uid: 1234, gid: 1234 })
    else await expect(write).rejects.toMatchObject(failure('FS_PERMISSION_DENIED'))
  })
})

describe('under a policy', () => {
  const files = { 'work/d/key': 'harmless', 'vault/key': 'secret' }
  const confine = (app: TestApp): ReturnType<TestApp['use']> =>
    app.use(sandboxPolicy, { workspaceRoot: join(app.cwd, 'work'), hiddenPaths: ['../vault'] })
  const swapForLink = (cwd: string): void => {
    renameSync(join(cwd, 'work/d'), join(cwd, 'work/moved'))
    symlinkSync('../vault', join(cwd, 'work/d'))
  }

  it('holds a caller that names no policy to that of the deployment', async () => {
    const app = await start(files)
    const { fs, at } = app
    await confine(app)
    await symlink('../work/d/key', join(app.cwd, 'vault/out'))
    const key = await at('vault/key')

    expect(fs.sandboxMode).toBe('workspace-write')
    const attempts = [
      fs.stat(key),
      fs.lstat('vault/key'),
      fs.readText(key),
      fs.streamText(key),
      fs.readBytes(key, undefined, 99),
      fs.editText(key, { oldString: 'secret', newString: '' }),
      at('vault').then((folder) => fs.listDir(folder)),
      at('vault/out').then((link) => fs.readText(link)),
      at('outside').then((target) => fs.writeText(target, '')),
    ]
    expect(await Promise.allSettled(attempts)).toMatchObject(
      attempts.map(() => ({ reason: failure('FS_SANDBOX_DENIED') })),
    )
  })

  it('fails closed when the policy unloads', async () => {
    const app = await start(files)
    await (await confine(app)).dispose()
    await expect(app.fs.readText(await app.at('vault/key'))).rejects.toMatchObject(failure('FS_SANDBOX_DENIED'))
  })

  it('does not follow a link that replaces a folder after the check', async () => {
    const app = await start(files)
    await confine(app)
    // The policy has passed the path by now, and the file is opened at the first chunk.
    const chunks = await app.fs.streamText(await app.at('work/d/key'))
    swapForLink(app.cwd)
    await expect(chunks[Symbol.asyncIterator]().next()).rejects.toMatchObject(failure('FS_STALE_VERSION'))
  })

  it.each(['key', 'new', 'sub/new'])('does not write %s through such a link', async (name) => {
    const app = await start(files)
    await confine(app)
    const write = app.fs.writeText(await app.at(`work/d/${name}`), 'changed')
    swapForLink(app.cwd)
    await write.catch(() => {})
    expect(await readdir(join(app.cwd, 'vault'))).toEqual(['key'])
    expect(await app.read('vault/key')).toBe('secret')
  })

  it.runIf(process.platform === 'linux')('stays in the folder that it opened, whatever takes its name', async () => {
    const { cwd } = await start(files)
    await withEntry(join(cwd, 'work/d/made'), async (entry) => {
      swapForLink(cwd)
      await mkdir(entry)
    })
    expect(await readdir(join(cwd, 'work/moved'))).toEqual(['key', 'made'])
  })
})
