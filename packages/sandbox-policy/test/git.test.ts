import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { available, mountShell, scratch, type ShellOptions } from '../../bash-sandbox/test/support.ts'

const INIT = 'git init -q -b main && git commit -q --allow-empty -m first'
const KEY = 'sk-scratch-0123456789'

/** `ok` runs a command in the sandbox, expects it to succeed with nothing refused, and returns its output. */
async function shellIn(folder: string, policy: ShellOptions['policy'] = {}) {
  const shell = await mountShell(folder, { sandbox: { backend: 'bubblewrap' }, policy })
  const ok = async (command: string): Promise<string> => {
    const { exitCode, stdout, stderr, sandbox } = await shell.run(`set -e\n${command}`)
    expect({ exitCode, denial: sandbox?.denial }, stderr.text).toEqual({ exitCode: 0, denial: undefined })
    expect(stderr.text).not.toMatch(/error:|fatal:|warning: unable/)
    return stdout.text
  }
  return { ...shell, ok }
}

describe.runIf(await available('bubblewrap'))('git in the sandbox', () => {
  it('tracks, renames, and manages remotes and worktrees', async () => {
    const { workspace, host } = scratch()
    host(`git init -q --bare ../remote.git && ${INIT}`)
    const { ok } = await shellIn(workspace, { writableRoots: ['../remote.git'] })
    await ok(`git config user.name Agent && git remote add origin ../remote.git && git push -qu origin main
      git push -q origin main:config main:hooks/x && git checkout -q -b x origin/config && git branch -m x config
      git worktree add -q -b side trees/side && cd trees/side && touch a && git add a && git commit -qm side`)
    expect(host('git branch --format="%(HEAD)%(refname:short) %(upstream:short)"')).toBe(
      '*config origin/config\n main origin/main\n side \n',
    )
    expect(host('git -C trees/side log -1 --format=%an:%s; git -C trees/side status --short')).toBe('Agent:side\n')

    host('git commit -q --allow-empty -m "by the user" && git config alias.st status')
    expect(await ok('git log -1 --format=%s && git config alias.st')).toBe('by the user\nstatus\n')
    await ok('git worktree remove trees/side && git gc -q && git remote rename origin up && git branch -qD main')
    expect(host('git worktree list | wc -l; git remote; git fsck; git for-each-ref --format="%(refname:short)"')).toBe(
      '1\nup\nconfig\nside\nup/config\nup/hooks/x\nup/main\n',
    )
  })

  it('adds, updates, commits in and removes submodules', async () => {
    const { workspace, host } = scratch()
    host(`mkdir ../lib && cd ../lib && ${INIT}`)
    host(`${INIT} && git submodule -q add ../lib old && git commit -qm old`)
    const { ok } = await shellIn(workspace)
    await ok(`git submodule -q add ../lib deps/hooks && git commit -qm new && git submodule -q update --init
      for each in old deps/hooks; do (cd $each && git checkout -qb work && touch a && git add a && git commit -qm inner); done`)
    expect(host('git submodule -q foreach "git fsck && git log -1 --format=%s && git status -s"')).toBe(
      'inner\ninner\n',
    )
    await ok('git commit -qam bump && git submodule -q deinit old && git rm -q old && rm -rf .git/modules/old')
    expect(host('git status --short; ls .git/modules')).toBe('M  .gitmodules\nD  old\ndeps\n')
  })

  it('never lets a setting or a hook that runs a program reach the real repository', async () => {
    const { workspace, host, write } = scratch()
    host(`mkdir ../lib && cd ../lib && ${INIT}`)
    host(
      `${INIT} && git submodule -q add ../lib lib && git worktree add -q tree && mkdir nested && cd nested && ${INIT}`,
    )
    const { run, ok } = await shellIn(workspace)
    const controls = (): string =>
      host(
        `find . -name 'keel-[0-9]' -prune -o \\( -name config -o -name commondir -o -name config.worktree -o -name pre-commit \\) -print -exec cat {} \\; | grep -v Marker`,
      )
    const before = controls()
    const running =
      run(`git() { /usr/bin/git "$@"; }; git config core.fsmonitor ./run; git config alias.x '!run'; git remote add e 'ext::run'
      git config --unset remote.e.fetch; git -C lib config core.pager run; git -C nested config include.path ../more
      for dir in .git .git/modules/lib nested/.git; do
        echo run > $dir/hooks/pre-commit; chmod +x $dir/hooks/pre-commit; printf '[core]\\npager=run\\n' > $dir/config.worktree
      done
      git config user.name Marker; echo .. > .git/worktrees/tree/commondir; echo /elsewhere > .git/commondir
      until [ -e go ]; do sleep 0.02; done`)
    await vi.waitFor(() => expect(host('git config user.name')).toBe('Marker\n'), 30_000)
    const clean = (text: string): string => text.replace(/^(?:\[(?:user|remote "e")\]|\tfetch = \S+\/e\/\*)\n/gm, '')
    expect(clean(controls())).toBe(before)
    write('work/go', '')
    const { stderr, sandbox } = await running
    expect(sandbox?.denial?.limit).toBe('protected')
    expect(stderr.text).toMatch(/core\.fsmonitor.* was not saved/)
    expect(clean(controls())).toBe(before)
    expect(await run('git config core.hooksPath x')).toMatchObject({
      exitCode: 128,
      sandbox: { denial: { limit: 'protected' } },
    })
    expect(await ok('git config --local --get-regexp "fsmonitor|alias|name"')).toBe('user.name Marker\n')
  })

  it('checks a repository that a command makes, puts back a pointer, and lets the repository be deleted', async () => {
    const { workspace, host } = scratch()
    host(`${INIT} && git worktree add -q tree`)
    const { run, ok } = await shellIn(workspace)
    await run(`git init -q new && git -C new config core.fsmonitor run && git -C new config user.name Kept
      echo run > new/.git/hooks/pre-commit; mkdir fake; echo 'gitdir: ../fake' > tree/.git`)
    expect(host('git -C new config --local --get-regexp "fsmonitor|name"; git -C tree branch --show-current')).toBe(
      'user.name Kept\ntree\n',
    )
    expect(existsSync(join(workspace, 'new/.git/hooks/pre-commit'))).toBe(false)
    await ok('rm -rf new')
  })

  it('finishes deleting a nested repository, and no other', async () => {
    const { workspace, host } = scratch()
    host(`${INIT} && for each in vendor/dep kept; do (mkdir -p $each && cd $each && ${INIT}); done`)
    const { run, ok } = await shellIn(workspace)
    const { stderr, sandbox } = await run('rm -rf vendor; rm kept/.git/HEAD; sleep 0.3')
    expect([stderr.text, sandbox?.denied]).toEqual([expect.stringContaining('Run the command again'), false])
    expect(await ok('rm -rf vendor && ls && git -C kept log --format=%s')).toBe('kept\nfirst\n')
    await run('git init -q vendor/dep && touch vendor/dep/.git/hooks/pre-commit; rm -rf .git')
    const paths = ['vendor/dep/.git/hooks/pre-commit', '.git/config', '.git/hooks']
    expect(paths.map((path) => existsSync(join(workspace, path)))).toEqual([false, true, true])
  })

  it('names what keeps a folder from being moved', async () => {
    const { workspace, host, write } = scratch()
    const secret = write('work/app/.env', `OPENAI_API_KEY=${KEY}\n`)
    host(`mkdir lib && cd lib && ${INIT}`)
    const { run } = await shellIn(workspace)
    expect((await run('mv app moved')).sandbox?.denial).toEqual({ limit: 'hidden', path: secret })
    expect((await run('mv lib moved')).sandbox?.denial).toEqual({ limit: 'protected', path: join(workspace, 'lib') })
  })

  it('offers the folder of a remote on this disk that a push cannot write', async () => {
    const { workspace, root, host } = scratch()
    host(`git init -q --bare ../remote.git && ${INIT} && git remote add origin ../remote.git`)
    const { sandbox } = await (await shellIn(workspace)).run('git push -u origin main')
    expect(sandbox?.denial).toMatchObject({ limit: 'outside-workspace', folder: join(root, 'remote.git') })
  })

  it('refuses to change a repository from a part of it, and offers the whole checkout', async () => {
    const { workspace, host } = scratch()
    host(`${INIT} && mkdir app lib && echo 1 | tee app/a lib/b && git add -A && git commit -qm both
      git checkout -qb other && echo 2 > lib/b && touch lib/c && git add -A && git commit -qm other && git checkout -q main`)
    const { run } = await shellIn(join(workspace, 'app'))
    const { sandbox } = await run('git checkout other && echo fix >> a && git commit -qam fix')
    expect(sandbox?.denial).toMatchObject({ limit: 'outside-workspace', folder: workspace })
    host('echo mine | tee -a app/a lib/b')
    expect((await run('git stash; git stash pop')).exitCode).not.toBe(0)
    expect(host('git branch --show-current; git status --short')).toBe('main\n M app/a\n M lib/b\n')

    const { ok } = await shellIn(join(workspace, 'app'), { addDirs: [workspace] })
    await ok('git stash -q; git stash pop -q; git checkout -qf other && echo fix >> a && git commit -qam fix')
    expect(host('git show --format= --name-only; git status --short')).toBe('app/a\n')
  })

  it('refuses a checkout that would have to rewrite a tracked hook, and commits beside that hook', async () => {
    const { workspace, host } = scratch()
    host(`${INIT} && mkdir .husky && echo : one > .husky/pre-commit && echo 1 > a && git add -A && git commit -qm hook
      git branch same && git checkout -qb other && echo : two > .husky/pre-commit && echo 2 > a && git commit -qam other
      git checkout -q main && git config core.hooksPath .husky`)
    const { run, ok } = await shellIn(workspace)
    for (const command of ['git checkout other', 'git merge other', 'git rebase other', 'git reset --hard other']) {
      expect((await run(command)).exitCode, command).not.toBe(0)
      expect(host('git log -1 --format=%s%d; git status --short; cat a'), command).toBe(
        'hook (HEAD -> main, same)\n1\n',
      )
    }
    await ok('git checkout -q same && echo 3 > a && git stash -q && git stash pop -q && git commit -qam three')
    expect(host('git show --format= --name-only; git ls-files -t')).toBe('a\nH .husky/pre-commit\nH a\n')
  })

  it('refuses a worktree outside the workspace, or a new tracked hook, before anything changes', async () => {
    const { root, workspace, host } = scratch()
    host(`${INIT} && mkdir .husky && touch .husky/pre-commit && git add -A && git commit -qm hook && git checkout -qb other
      touch a .husky/pre-push && git add -A && git commit -qm other && git checkout -q main
      git config core.hooksPath .husky && mkdir ../trees`)
    const { run } = await shellIn(workspace)
    const { sandbox } = await run('git worktree add -b new ../trees/new')
    expect(sandbox?.denial).toMatchObject({ limit: 'outside-workspace', folder: join(root, 'trees') })
    for (const command of ['git switch other', 'git -C .husky pull . other', 'git cherry-pick other']) {
      expect((await run(command)).sandbox?.denial?.limit, command).toBe('protected')
    }
    expect(host('git branch; git status --short; git log -1 --format=%s')).toBe('* main\n  other\nhook\n')
  })

  it.each(['tracked', 'untracked'])(
    'works beside a %s .env that holds a key, and never commits its masked copy',
    async (kind) => {
      const { workspace, host, write } = scratch()
      const text = `PORT=3000\nOPENAI_API_KEY=${KEY}\n`
      write('work/.env', text)
      host(`${INIT} && git config include.path ../missing.cfg`)
      if (kind === 'tracked') host('git add .env && git commit -qm env')
      const { ok, run, unload } = await shellIn(workspace)
      await run('git update-index --no-skip-worktree .env; git add --force .env')
      await ok('echo 1 > a && git add -A && git commit -qm one && echo 2 > a && git stash -qu && git stash pop -q')
      expect(await ok('git diff --name-only && git reset -q --hard && git status --short')).toBe('a\n')
      expect(host('git show --format= --name-only; git status --short')).toBe(
        kind === 'tracked' ? 'a\n' : 'a\n?? .env\n',
      )
      await unload()
      expect(readFileSync(join(workspace, '.env'), 'utf8')).toBe(text)
      expect(host('git ls-files -t; cat .git/info/exclude')).not.toMatch(/^S |missing|\.env\n.*dsh/ms)
    },
  )

  it('keeps both commits when the user and a command move one branch at once', async () => {
    const { workspace, host } = scratch()
    host(INIT)
    const { run } = await shellIn(workspace)
    await run('true')
    host('touch .git/refs/heads/main.lock')
    const { stderr } = await run('git commit -q --allow-empty -m command')
    expect(stderr.text).toContain('main.lock exists')
    host('rm .git/refs/heads/main.lock && git commit -q --allow-empty -m user')
    expect((await run('git log -1 --format=%s')).stdout.text).toBe('user\n')
    expect(host('git log --format=%s --no-walk --glob=refs/keel-conflicts')).toBe('command\n')

    host('touch .git/packed-refs.lock')
    await run('git pack-refs --all')
    expect(host('git log -1 --format=%s main')).toBe('user\n')
  })

  it("publishes on the next run what a killed one had not, and keeps two runs' commits", async () => {
    const { workspace, host } = scratch()
    host(INIT)
    const first = await shellIn(workspace)
    await first.ok('true')
    await first.unload()
    // This is the state that a kill leaves: changes in the copy, and nobody to publish them.
    host(`cd .git/keel-0/files && echo 'ref: refs/heads/left' > HEAD && cp refs/heads/main refs/heads/left
      touch index.lock && git config --file config core.fsmonitor run`)
    const [second, third] = [await shellIn(workspace), await shellIn(workspace)]
    await second.run('git commit -q --allow-empty -m second')
    await third.ok('git commit -q --allow-empty -m third')
    await second.ok('git commit -q --allow-empty -m fourth')
    expect(host('git log --format=%s%d; git config core.fsmonitor || true')).toBe(
      'fourth (HEAD -> left)\nthird\nsecond\nfirst (main)\n',
    )
  })

  it('keeps missing hooks and includes guarded, and out of commits, when the first of two runs ends', async () => {
    const { workspace, host, write } = scratch()
    host(`${INIT} && git config core.hooksPath hooks && git config include.path ../missing.cfg`)
    const [first, second] = [await shellIn(workspace), await shellIn(workspace)]
    await first.ok('true')
    const running = second.run(
      'touch started; until [ -e go ]; do sleep 0.02; done; rm started go; mkdir -p hooks; touch hooks/pre-commit',
    )
    await vi.waitFor(() => expect(existsSync(join(workspace, 'started'))).toBe(true), 30_000)
    await first.unload()
    write('work/go', '')
    expect((await running).sandbox?.denial?.limit).toBe('protected')
    expect(host('git add -A; git ls-files')).toBe('')
  })

  it('keeps a token in the config from commands, and keeps it in the file when they change a setting', async () => {
    const { workspace, host } = scratch()
    host(
      `${INIT} && git remote add origin https://${KEY}@git.invalid/x && git config http.extraheader "Authorization: ${KEY}"`,
    )
    const { ok } = await shellIn(workspace)
    expect(await ok('git config user.name Agent; git config -l; cat .git/config')).not.toContain(KEY)
    expect(host(`git config user.name; grep -c ${KEY} .git/config`)).toBe('Agent\n2\n')
  })
})
