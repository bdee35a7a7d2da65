import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sessionTempDir } from '@dsh-keel/dsh-common'
import { removeSessionTempFiles } from '@dsh-keel/dsh-sandbox-local'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { requireProgram } from '../../../test/support/index.ts'
import { available, mountShell, scratch } from '../../bash-sandbox/test/support.ts'

const until = (check: () => unknown): Promise<unknown> => vi.waitFor(check, { timeout: 30_000 })

/** A name in the host's /tmp that is removed when the test ends. */
function inHostTmp(): string {
  const path = `/tmp/keel-test-${randomUUID()}`
  onTestFinished(() => rmSync(path, { recursive: true, force: true }))
  return path
}

describe.runIf(await available('bubblewrap'))('/tmp', () => {
  const sandbox = { backend: 'bubblewrap' } as const

  it('is the same for commands and file tools, and is not the host’s', async () => {
    const { workspace } = scratch()
    const { ctx, run } = await mountShell(workspace, { sandbox })
    const onHost = (path: string): string => ctx.sandbox.hostPath!(path, ctx.sandboxPolicy.resolve())
    const folder = inHostTmp()
    await run(`mkdir ${folder} && echo kept > ${folder}/x && ln -s ${folder}/x ${folder}/link`)
    expect([readFileSync(onHost(`${folder}/link`), 'utf8'), existsSync(folder)]).toEqual(['kept\n', false])
    writeFileSync(onHost(`${folder}/y`), 'tool')
    expect((await run('pwd; cat y', { workdir: folder })).stdout.text).toBe(`${folder}\ntool`)
    expect(onHost(join(workspace, 'a'))).toBe(join(workspace, 'a'))
  })

  it("shows the user's files, follows their changes, and never changes them", async () => {
    const [file, folder, secret] = [inHostTmp(), inHostTmp(), inHostTmp()]
    writeFileSync(secret, 'secret')
    const { run } = await mountShell(scratch().workspace, { sandbox, policy: { hiddenPaths: [secret] } })
    await run('true')
    writeFileSync(file, 'one ')
    mkdirSync(folder)
    writeFileSync(join(folder, 'a'), 'a')
    expect((await run('cat "$FILE"', { env: { FILE: file } })).stdout.text).toBe('one ')
    expect((await run(`cat ${file}; cp -r ${folder} copy; touch ${folder}/b; find copy -type f`)).stdout.text).toBe(
      'one copy/a\n',
    )
    writeFileSync(file, 'second ')
    expect((await run(`cat ${file}; echo mine > ${file}`)).stdout.text).toBe('second ')
    expect((await run(`cat ${file} ${secret} /dev/host-tmp/${secret.slice(5)}`)).stdout.text).toBe('mine\n')
    expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual(['second ', ['a']])
  })
})

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(backend, () => {
    it.runIf(requireProgram('tmux'))('lets tmux run', async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox: { backend } })
      await run("tmux new-session -d -s work 'sleep 90'")
      expect((await run("tmux list-sessions -F '#S' && tmux kill-server")).stdout.text).toBe('work\n')
    })

    it("keeps a workspace's caches for its next session, and drops the oldest above the limit", async () => {
      const { workspace, root, home, write } = scratch()
      const inSession = async (folder: string, command: string, maxCacheBytes = 1e9): Promise<string> => {
        const { run, unload } = await mountShell(folder, { sandbox: { backend, maxCacheBytes } })
        const { stdout } = await run(`cache=\${XDG_CACHE_HOME:-~/.cache}/go-build; ${command}`)
        await unload()
        return stdout.text.trim()
      }
      write('other/.keep', '')
      const cache = await inSession(workspace, 'mkdir -p $cache && seq 50000 > $cache/a && echo $cache')
      expect(await inSession(workspace, 'head -1 $cache/a')).toBe('1')
      expect(await inSession(join(root, 'other'), `ls $cache; touch ${cache}/b || echo refused`)).toBe('refused')
      expect(existsSync(join(home, '.cache'))).toBe(false)

      await until(() => expect(readFileSync(`${dirname(cache)}.size`, 'utf8')).toMatch(/^\d{3}/))
      await inSession(join(root, 'other'), 'true', 100_000)
      expect(existsSync(cache)).toBe(false)
      await until(() => expect(readdirSync(dirname(dirname(cache))).join()).not.toContain('discarded'))
    })
  })
}

it.runIf(await available('landlock'))("clears old temp folders, and deletes a session's on request", async () => {
  const { workspace, root } = scratch()
  vi.stubEnv('TMPDIR', root)
  const [old, recent] = [sessionTempDir('old'), sessionTempDir('recent')]
  utimesSync(old, 1e9, 1e9)
  const { ctx, run } = await mountShell(workspace, { sandbox: { backend: 'landlock' } })
  const sandboxPolicy = { ...ctx.sandboxPolicy.resolve(), sessionId: 'current' }
  const own = (await run('cd "$TMPDIR" && mkdir -p a/b && chmod 500 a && pwd', { sandboxPolicy })).stdout.text.trim()
  expect([old, recent, own].map(existsSync)).toEqual([false, true, true])
  removeSessionTempFiles('current')
  expect([recent, own].map(existsSync)).toEqual([true, false])
  await until(() => expect(readdirSync(dirname(own)).join()).not.toContain('discarded'))
})
