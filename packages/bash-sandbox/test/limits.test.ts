import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { pathDenial } from '@dsh-keel/dsh-sandbox-policy/layout'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { available, mountShell, scratch, type ShellOptions } from './support.ts'

const FIRST_COMMIT = 'git init -q && git commit -q --allow-empty -m first'

/** `limitOn` tries a path in the shell, checks that the file tools would decide the same, and names the limit. */
async function confined(workspace: string, options: ShellOptions) {
  const shell = await mountShell(workspace, options)
  const limitOn = async (access: 'read' | 'write', path: string): Promise<string | undefined> => {
    const expected = pathDenial(shell.ctx.sandboxPolicy.resolve(), access, join(workspace, path))?.limit
    const { exitCode, sandbox } = await shell.run(access === 'read' ? `cat '${path}'` : `echo '#' >> '${path}'`)
    expect({ path, refused: exitCode !== 0, limit: sandbox?.denial?.limit }).toEqual({
      path,
      refused: !!expected,
      limit: expected,
    })
    return expected
  }
  return { ...shell, limitOn }
}

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(backend, () => {
    it('keeps writes in the workspace and the extra roots, through links too', async () => {
      const { root, host } = scratch()
      host('mkdir ../outside ../extra && ln -s ../outside out && ln -s ../outside/new dangling && ln -s work ../alias')
      const { limitOn } = await confined(join(root, 'alias'), {
        sandbox: { backend },
        policy: { writableRoots: ['../extra'] },
      })
      for (const path of ['../outside/a', 'out/a', 'dangling'])
        expect(await limitOn('write', path)).toBe('outside-workspace')
      for (const path of ['a', '../extra/a']) expect(await limitOn('write', path)).toBeUndefined()
    })

    it('hides a credential store that the user creates between two commands', async () => {
      const { workspace, write } = scratch()
      write('home/.config/other', 'x')
      const { limitOn } = await confined(workspace, {
        sandbox: { backend },
        policy: { hiddenPaths: ['~/My Keys', '~/Work'] },
      })
      expect(await limitOn('read', '../home/.config/other')).toBeUndefined()
      for (const name of ['.netrc', '.aws/credentials', '.config/gh/hosts.yml', 'My Keys/a', 'Work/a']) {
        write(`home/${name}`, 'x')
        expect(await limitOn('read', `../home/${name}`)).toBe('hidden')
      }
    })

    it("makes the session's temp folder again if it is deleted between two commands", async () => {
      const { workspace, host } = scratch()
      const { run } = await confined(workspace, { sandbox: { backend } })
      host(`rm -r ${(await run('echo $TMPDIR')).stdout.text}`)
      expect((await run('echo kept > $TMPDIR/a && cat $TMPDIR/a')).stdout.text).toBe('kept\n')
    })

    it('hides credential stores, and shows one that the user lists', async () => {
      const { workspace, write, host } = scratch()
      for (const name of ['.ssh/id', '.dsh/.credentials.yaml', '.dsh/.env', '.npmrc', 'mine/key', 'notes'])
        write(`home/${name}`, 'x')
      host('ln -s ../home/.ssh keys')
      const policy = { hiddenPaths: ['~/mine'], readablePaths: ['~/.npmrc'] }
      const { limitOn, run } = await confined(workspace, { sandbox: { backend }, policy })
      for (const name of ['.ssh/id', '.dsh/.credentials.yaml', '.dsh/.env', 'mine/key']) {
        expect(await limitOn('read', `../home/${name}`)).toBe('hidden')
      }
      expect(await limitOn('read', 'keys/id')).toBe('hidden')
      for (const name of ['.npmrc', 'notes']) expect(await limitOn('read', `../home/${name}`)).toBeUndefined()
      expect((await run(`wc -c < /proc/${process.pid}/environ`)).stdout.text).toBe('')
    })

    it('lists the folders above a workspace that holds a hidden file, or says what hides them', async () => {
      const { workspace, write } = scratch('projects/work')
      write('projects/work/.env', 'DEEPSEEK_API_KEY=scratch')
      write('home/.ssh/id', 'x')
      const { run } = await mountShell(workspace, { sandbox: { backend } })
      expect((await run('ls ..')).stdout.text).toBe('work\n')
      expect((await run('ls ~')).sandbox?.denial?.limit).toBe(backend === 'landlock' ? 'hidden' : undefined)
    })

    it('refuses the root folder as a workspace, and says why', async () => {
      const { run } = await mountShell('/', { sandbox: { backend } })
      await expect(run('true')).rejects.toThrow('Start dsh in a project folder')
    })

    it('works in a workspace inside a hidden folder', async () => {
      const { root, workspace, write } = scratch('vault/work')
      write('vault/key', 'x')
      const { limitOn } = await confined(workspace, {
        sandbox: { backend },
        policy: { hiddenPaths: [join(root, 'vault')] },
      })
      expect([await limitOn('write', 'a'), await limitOn('read', '../key')]).toEqual([undefined, 'hidden'])
    })

    it("grants nothing for a .git file that points at somebody else's repository", async () => {
      const { workspace, host } = scratch()
      host(`mkdir ../other && cd ../other && ${FIRST_COMMIT} && echo 'gitdir: ../other/.git' > ../work/.git`)
      const { limitOn } = await confined(workspace, { sandbox: { backend } })
      expect(await limitOn('write', '../other/.git/description')).toBe('outside-workspace')
    })

    it('does not blame the sandbox for an ordinary failure', async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox: { backend } })
      for (const command of ['cat missing', 'touch plain; ./plain', 'echo "x: Permission denied"', 'exit 125']) {
        expect((await run(command)).sandbox).toEqual({
          mode: 'workspace-write',
          denied: false,
          enforcement: expect.any(String),
        })
      }
    })
  })
}

describe.runIf(await available('bubblewrap'))('inside the workspace', () => {
  const sandbox = { backend: 'bubblewrap' } as const

  it('protects whatever tells git which programs to run', async () => {
    const { workspace, host } = scratch()
    host(`mkdir ../lib && cd ../lib && ${FIRST_COMMIT}`)
    host(`${FIRST_COMMIT} && git submodule -q add ../lib deps/lib && git worktree add -q ../tree && mkdir -p .husky/_
      git config core.hooksPath .husky/_ && git config include.path ../shared.cfg && git config extensions.worktreeConfig true`)
    const { ctx, limitOn, run } = await confined(workspace, { sandbox })
    const untouched = (): string =>
      host('cat .git/config .git/modules/deps/lib/config .git/worktrees/tree/commondir deps/lib/.git')
    const before = untouched()
    for (const path of ['.git/hooks/pre-commit', '.husky/pre-commit', 'shared.cfg']) {
      expect(await limitOn('write', path)).toBe('protected')
    }
    const copied = `.git/config .git/config.worktree deps/lib/.git .git/modules/deps/lib/config
      .git/modules/deps/lib/hooks/new .git/worktrees/tree/commondir`
    for (const path of copied.split(/\s+/)) {
      expect(pathDenial(ctx.sandboxPolicy.resolve(), 'write', join(workspace, path))?.limit, path).toBe('protected')
      expect((await run(`printf '[core]\\npager = run\\n' >> ${path}`)).sandbox?.denial?.limit, path).toBe('protected')
    }
    expect(untouched()).toBe(before)
    for (const folder of ['.git', '.husky']) {
      expect((await run(`mv ${folder} moved`)).sandbox?.denial?.limit).toBe('protected')
    }
    expect(['moved', 'shared.cfg', '.git/config.worktree'].filter((name) => existsSync(join(workspace, name)))).toEqual(
      [],
    )
    // `git mv` cannot cross mounts.
    expect((await run('touch a && git add a && git mv a deps/a')).exitCode).toBe(0)
  })

  it('protects the script that a linked hook runs, present or not, and nothing beside it', async () => {
    const { workspace, host } = scratch()
    host(`git init -q && mkdir scripts && touch scripts/check && cd .git/hooks
      ln -s ../../scripts/check pre-commit && ln -s ../../scripts/missing pre-push && ln -s ../.. project`)
    const { limitOn } = await confined(workspace, { sandbox })
    for (const path of ['.git/hooks/pre-commit', 'scripts/check', 'scripts/missing'])
      expect(await limitOn('write', path)).toBe('protected')
    expect(await limitOn('write', 'scripts/other')).toBeUndefined()
    expect(readdirSync(join(workspace, 'scripts')).sort()).toEqual(['check', 'other'])
  })

  it("protects a worktree's pointer and the main repository's hooks", async () => {
    const { root, host } = scratch()
    host(`${FIRST_COMMIT} && git worktree add -q ../tree`)
    const { limitOn } = await confined(join(root, 'tree'), { sandbox })
    for (const path of ['.git', '../work/.git/hooks/new']) expect(await limitOn('write', path)).toBe('protected')
  })

  it('lets no hook into a missing hooks folder, even from a process that outlives its command', async () => {
    const { workspace, host, write } = scratch()
    host('git init -q --template=')
    const { run, unload } = await confined(workspace, { sandbox })
    const writeHook = 'mkdir -p .git/hooks; touch .git/hooks/pre-commit'
    expect((await run(writeHook)).sandbox?.denial?.limit).toBe('protected')

    await run(`(until [ -e go ]; do sleep 0.02; done; ${writeHook}; echo tried > status; sleep 90) &`)
    write('work/go', '')
    await vi.waitFor(() => expect(readFileSync(join(workspace, 'status'), 'utf8')).toBe('tried\n'), 30_000)
    await unload()
    expect(existsSync(join(workspace, '.git/hooks/pre-commit'))).toBe(false)
  })

  it('puts back what no mount can cover: a linked hooks folder, and an absent commondir', async () => {
    const { workspace, host } = scratch()
    host('git init -q --template= && mkdir hooks && ln -s ../hooks .git/hooks')
    const { run, limitOn } = await confined(workspace, { sandbox })
    expect(await limitOn('write', 'hooks/pre-commit')).toBe('protected')
    for (const command of ['rm .git/hooks && mkdir .git/hooks', 'echo ../elsewhere > .git/commondir']) {
      expect((await run(command)).sandbox?.denial?.limit).toBe('protected')
    }
    expect([readlinkSync(join(workspace, '.git/hooks')), existsSync(join(workspace, '.git/commondir'))]).toEqual([
      '../hooks',
      false,
    ])
  })

  it('protects the harness home and loaded files, and masks a .env only if it holds a provider key', async () => {
    const { workspace, write } = scratch()
    vi.stubEnv('DSH_HOME', join(workspace, 'state/home'))
    for (const name of ['state/home/.credentials.yaml', 'state/home/settings.yaml', '.env'])
      write(`work/${name}`, 'A=1')
    const plugin = write('work/plugins/guard.ts', '')
    const { ctx, limitOn, run } = await confined(workspace, { sandbox })
    ctx.provide('keelLaunch', { loadedFiles: () => [plugin] } as never)

    for (const path of ['state/home/cordis.patch.yml', 'plugins/guard.ts'])
      expect(await limitOn('write', path)).toBe('protected')
    expect(await limitOn('write', 'plugins/other.ts')).toBeUndefined()
    expect(await limitOn('read', 'state/home/.credentials.yaml')).toBe('hidden')
    expect(await limitOn('read', '.env')).toBeUndefined()
    write('work/.env', 'A=1\r\nexport DEEPSEEK_API_KEY="scratch"\r\n')
    expect((await run('cat .env')).stdout.text).toBe('A=1\r\n# DEEPSEEK_API_KEY is hidden from commands.\n')
    expect(await limitOn('write', '.env')).toBe('hidden')
  })

  it('leaves a command no way to change its mounts', async () => {
    const { run } = await mountShell(scratch().workspace, { sandbox })
    const { stdout } = await run('unshare --mount true; echo $?; unshare --user true; echo $?')
    expect(stdout.text).toBe('1\n1\n')
  })

  it('names the network as the limit, and opens it for one call', async () => {
    const server = createServer((socket) => socket.on('error', () => {}).end('hello\n')).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const { ctx, run } = await mountShell(scratch().workspace, { sandbox })
    const { port } = server.address() as AddressInfo
    const command = `cat < /dev/tcp/127.0.0.1/${port}`
    const sandboxPolicy = { ...ctx.sandboxPolicy.resolve(), network: 'on' as const }
    expect((await run(command, { sandboxPolicy })).stdout.text).toBe('hello\n')
    expect((await run(command)).sandbox).toMatchObject({ denied: false, denial: { limit: 'network' } })
    expect((await run(`curl -s http://127.0.0.1:${port}`)).sandbox?.denial).toEqual({ limit: 'network' })
  })

  it('shares the loopback across modes, but not the process list', async () => {
    const { workspace, write } = scratch()
    const { ctx, run } = await mountShell(workspace, { sandbox })
    write(
      'work/pong.cjs',
      `const server = require('http').createServer((_, reply) => reply.end('pong'))
       server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', '' + server.address().port))`,
    )
    const look = 'curl -sS "http://127.0.0.1:$(cat port)"; cat /proc/*/cmdline | grep -qa "pong[.]cjs" && echo " seen"'
    const first = `node "$(echo pong).cjs" & until [ -s port ]; do sleep 0.05; done; ${look}`
    expect((await run(first)).stdout.text).toBe('pong seen\n')
    const sandboxPolicy = ctx.sandboxPolicy.resolve({ mode: 'read-only' })
    expect((await run(look, { sandboxPolicy })).stdout.text).toBe('pong')
  })

  it.runIf(process.getuid?.() === 0)("lets root work in another user's checkout", async () => {
    const { workspace, host } = scratch()
    host('chown 12345 . && chmod 700 .')
    expect(await (await confined(workspace, { sandbox })).limitOn('write', 'a')).toBeUndefined()
  })
})
