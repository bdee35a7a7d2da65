import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { link, readdir, symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { setSandboxMode } from '@dsh-keel/dsh-sandbox-policy'
import { describe, expect, it } from 'vitest'
import { start, type CodingApp } from './support.ts'

const DENIED = '[sandbox: file access denied under workspace-write mode]'
const FULL_ACCESS = { sandbox_permissions: 'danger-full-access', justification: 'It is needed.' }

async function expectWriteDenied(app: CodingApp, path: string): Promise<void> {
  await app.ask('read', { file_path: path })
  const { code, text } = await app.ask('write', { file_path: path, content: 'changed' })
  expect(code).toBe('FS_SANDBOX_DENIED')
  expect(text).toContain(DENIED)
  expect(text).toContain('[sandbox: escalation available')
  expect((await app.bash(`echo changed > ${path}`)).text).toContain(DENIED)
}

describe('writes', () => {
  it.each(['../home/new', 'linked/new', 'dangling', 'to-old'])(
    'to %s are denied to shell and file tools',
    async (path) => {
      const app = await start({ files: { '../home/old': 'old' } })
      await symlink(app.home, app.path('linked'))
      await symlink('../home/new', app.path('dangling'))
      await symlink('../home/old', app.path('to-old'))

      await expectWriteDenied(app, path)
      expect((await app.ask('edit', { file_path: path, old_string: 'old', new_string: 'x' })).code).toBeDefined()
      expect(await readdir(app.home)).toEqual(['.dsh', 'old'])
      expect(await app.read('../home/old')).toBe('old')
    },
  )

  it.each(['.git/hooks/pre-commit', '.git/config', 'plugin.ts'])('to %s need approval', async (path) => {
    const app = await start({ files: { 'plugin.ts': '' }, policy: { readOnlyPaths: ['plugin.ts'] } })
    execFileSync('git', ['init', '-q'], { cwd: app.cwd })
    await expectWriteDenied(app, path)
    expect(await app.read(path).catch(() => '')).not.toContain('changed')

    app.ctx.on('approval/request', () => 'allowed-once')
    await app.ask('write', { file_path: path, content: 'changed', ...FULL_ACCESS })
    expect(await app.read(path)).toBe('changed')
  })

  it('beyond the workspace ask once for that folder, which commands can then write too', async () => {
    const app = await start({ files: { '../other/old': '' } })
    const asked: string[] = []
    app.ctx.on('approval/prompt', (request) => (asked.push(JSON.stringify(request.grants)), request.allow('session')))
    for (const name of ['a', 'deep/b']) await app.ask('write', { file_path: `../other/${name}`, content: name })
    await app.bash('echo c > ../other/c')
    expect(await Promise.all(['a', 'deep/b', 'c'].map((name) => app.read(`../other/${name}`)))).toEqual([
      'a',
      'deep/b',
      'c\n',
    ])
    expect(asked).toEqual([JSON.stringify([{ kind: 'folder', value: app.path('../other') }])])
  })

  it('never reach the other name of a hard link', async () => {
    const app = await start({ files: { '../home/old': 'old' } })
    await link(join(app.home, 'old'), app.path('f'))
    await app.ask('read', { file_path: 'f' })
    await app.ask('write', { file_path: 'f', content: 'new' })
    expect([await app.read('f'), await app.read('../home/old')]).toEqual(['new', 'old'])
  })

  it("follow the session's mode", async () => {
    const app = await start()
    setSandboxMode(app.agent.session, 'read-only')
    expect((await app.ask('write', { file_path: 'f', content: '' })).text).toContain('denied under read-only mode]')
    expect(await app.ask('glob', { pattern: '*' })).toEqual({ text: 'No files found' })
    setSandboxMode(app.agent.session, 'danger-full-access')
    expect((await app.ask('write', { file_path: '../home/f', content: '' })).code).toBeUndefined()
  })
})

it.runIf(process.platform === 'linux')('file tools and commands share a /tmp that the host does not see', async () => {
  const app = await start()
  const folder = `/tmp/private-${app.agent.id}`
  await app.bash(`mkdir ${folder} && echo one > ${folder}/a`)
  expect((await app.ask('read', { file_path: `${folder}/a` })).text).toContain('1: one')
  await app.ask('edit', { file_path: `${folder}/a`, old_string: 'one', new_string: 'two' })
  await app.ask('write', { file_path: `${folder}/b`, content: 'three' })
  expect((await app.bash(`cat ${folder}/*`)).text).toBe('two\nthree')
  expect((await app.ask('glob', { pattern: `${folder}/*` })).text).toBe(`${folder}/a\n${folder}/b`)
  expect((await app.ask('grep', { pattern: 'two', path: folder })).text).toContain(`${folder}/a\nLine 1: two`)
  expect(existsSync(folder)).toBe(false)
})

describe('credentials', () => {
  const SECRET = 'hunter2-scratch'
  const files = {
    '../home/.ssh/id_test': SECRET,
    '../home/.dsh/.credentials.yaml': `TEST_KEY: ${SECRET}`,
    '../home/notes': 'hunter is a word',
    'vault/key': SECRET,
  }

  it('reach neither the model nor the log, by any tool or link', async () => {
    const app = await start({ files, policy: { hiddenPaths: ['vault'] } })
    await symlink(join(app.home, '.ssh'), app.path('keys'))
    await symlink(join(app.home, '.ssh/id_test'), app.path('key'))

    for (const path of ['~/.ssh/id_test', '~/.dsh/.credentials.yaml', 'keys/id_test', 'key', 'vault/key']) {
      expect((await app.ask('read', { file_path: path })).code).toBe('FS_SANDBOX_DENIED')
      expect((await app.ask('grep', { pattern: '.', path })).code).toBe('FS_SANDBOX_DENIED')
      expect((await app.bash(`cat ${path}`)).text).toContain('[exit code: 1]')
    }
    expect((await app.ask('glob', { pattern: '*', path: 'keys' })).code).toBe('FS_SANDBOX_DENIED')
    expect((await app.ask('glob', { pattern: '*', path: '..' })).text).toBe(`${app.home}/notes`)
    expect((await app.ask('grep', { pattern: 'hunter', path: '..', include: '*' })).text).toBe(
      `Found 1 match\n\n${app.home}/notes\nLine 1: hunter is a word`,
    )
    expect(JSON.stringify(app.agent.session.events)).not.toContain(SECRET)
  })

  it.runIf(process.platform === 'linux')('stay out of a search under a back end that cannot hide them', async () => {
    const sandbox = { backend: 'landlock' as const, acceptLimits: ['protected-paths' as const] }
    const app = await start({ files, sandbox, policy: { hiddenPaths: ['vault'] } })
    expect((await app.bash('cat vault/key')).text).toBe(SECRET)
    expect(await app.ask('grep', { pattern: 'hunter' })).toEqual({ text: 'No matches found' })
    expect(await app.ask('glob', { pattern: '*' })).toEqual({ text: 'No files found' })
    expect((await app.ask('grep', { pattern: 'hunter', path: '~/notes' })).text).toContain('Found 1 match\n')
    // It can hide a credential store only by refusing to list the folders above it.
    expect((await app.ask('grep', { pattern: 'hunter', path: '~' })).code).toBe('FS_SANDBOX_DENIED')
  })

  it('are left out of a settings file, which every tool shows as a command sees it', async () => {
    const [env, npmrc] = [`PORT=80\nDEEPSEEK_API_KEY=${SECRET}\n`, `fund=false\n//example.test/:_authToken=${SECRET}\n`]
    const files = { '.env': env, 'a/b/.env': env, '.npmrc': npmrc, '../home/.npmrc': npmrc, 'vault/.env': env }
    const app = await start({ files, policy: { hiddenPaths: ['vault'] } })
    for (const file_path of ['a/b/.env', '.env', '.npmrc', '~/.npmrc']) {
      await app.ask('read', { file_path })
      const shown = app.lastView().lines.map(({ text }) => text)
      expect(shown[0]).toMatch(/PORT=80|fund=false/)
      expect(shown.join('\n').trim()).toBe((await app.bash(`cat ${file_path}`)).text.trim())
    }
    expect((await app.ask('read', { file_path: 'vault/.env' })).code).toBe('FS_SANDBOX_DENIED')
    expect((await app.ask('grep', { pattern: 'PORT|hunter' })).text).toBe(
      'Found 2 matches\n\n.env\nLine 1: PORT=80\n\na/b/.env\nLine 1: PORT=80',
    )
    expect((await app.ask('glob', { pattern: '.npmrc' })).text).toBe('.npmrc')
    app.ctx.on('approval/request', () => 'allowed-once')
    for (const more of [{}, FULL_ACCESS]) await app.ask('write', { file_path: '.env', content: 'PORT=81', ...more })
    expect(await app.read('.env')).toBe(env)
    expect(JSON.stringify(app.agent.session.events)).not.toContain(SECRET)
  })

  it.runIf(existsSync('/proc/self'))("in the harness's own environment are hidden", async () => {
    const app = await start()
    for (const file_path of ['/proc/self/environ', '/proc/thread-self/environ', `/proc/${process.pid}/cmdline`]) {
      expect((await app.ask('read', { file_path })).code).toBe('FS_SANDBOX_DENIED')
    }
  })
})

describe('escalation', () => {
  it('is denied at once when nobody can approve', async () => {
    const app = await start()
    const answer = await app.ask('write', { file_path: '../home/f', content: 'x', ...FULL_ACCESS })
    expect(answer).toMatchObject({ code: 'SANDBOX_ESCALATION_DENIED', text: expect.stringContaining('nobody') })
    expect(await readdir(app.home)).toEqual([])
  })

  it('asks nobody for the level that the call has', async () => {
    const app = await start()
    await app.ask('write', { file_path: 'f', content: 'x', sandbox_permissions: 'workspace-write' })
    expect(await app.read('f')).toBe('x')
    expect(app.events('approval/asked')).toEqual([])
  })

  it('shows the approver the change and where a link leads, and lasts one call', async () => {
    const app = await start({ files: { '../home/f': 'old' } })
    await symlink('../home/f', app.path('f'))
    const shown: unknown[] = []
    app.ctx.on('approval/request', (request) => {
      shown.push(request.reason, app.ctx.tools.get(request.toolName)?.presentCall?.(request.arguments))
      return 'allowed-once'
    })
    await app.ask('read', { file_path: 'f' })
    await app.ask('edit', { file_path: 'f', old_string: 'old', new_string: 'new', ...FULL_ACCESS })

    expect(shown).toMatchObject([
      expect.stringContaining(`leads to ${app.home}/f`),
      { card: 'diff', diffs: [{ path: 'f', oldText: 'old', newText: 'new' }] },
    ])
    expect((await app.ask('edit', { file_path: 'f', old_string: 'new', new_string: 'x' })).text).toContain(DENIED)
    expect(await app.read('f')).toBe('new')
  })
})
