import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { available, mountShell, scratch } from './support.ts'

const WORK = `set -e
cat > main.c <<'END'
#include <stdio.h>
int main(void) { puts("from c"); }
END
cc main.c -o "$TMPDIR/main" && "$TMPDIR/main"
python3 -c 'import multiprocessing, tempfile; multiprocessing.Lock(); tempfile.TemporaryFile(); print("from python")'
echo '{"scripts": {"test": "node -p \\"6 * 7\\""}}' > package.json
npm test 2>&1 | grep -E '^42|Unknown env'
git add -A && git commit -qm work && git log -1 --format='%an: %s'`

const FIRST_COMMIT = 'git init -q && git commit -q --allow-empty -m first'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(backend, () => {
    it('builds, tests and commits in a worktree whose path has spaces and Chinese', async () => {
      const { root, workspace, host, write } = scratch('main')
      write('home/.npmrc', '//registry.invalid/:_authToken=scratch')
      write('home/.ssh/id', 'scratch')
      host(`${FIRST_COMMIT} && git worktree add -q -b topic "../我的 work tree's"`)
      const { run } = await mountShell(join(root, "我的 work tree's"), { sandbox: { backend } })

      expect(await run(WORK)).toMatchObject({
        exitCode: 0,
        stdout: { text: 'from c\nfrom python\n42\nTest: work\n' },
        stderr: { text: '' },
        sandbox: { denied: false },
      })
      expect(host('git log -1 --format=%s topic')).toBe('work\n')
      expect(readdirSync(workspace)).toEqual(['.git'])
    })

    it('makes a repository and commits to it, and leaves nothing else behind', async () => {
      const { workspace } = scratch()
      const { run } = await mountShell(workspace, { sandbox: { backend } })
      await run('true')
      expect(readdirSync(workspace)).toEqual([])
      expect((await run(FIRST_COMMIT)).exitCode).toBe(0)
      const { stdout } = await run('touch a && git add a && git commit -qm second && git gc -q && git log --format=%s')
      expect(stdout.text).toBe('second\nfirst\n')
    })

    it('commits from a submodule without opening the rest of the checkout', async () => {
      const { root, host } = scratch()
      host(`mkdir ../lib && cd ../lib && ${FIRST_COMMIT}`)
      host(`${FIRST_COMMIT} && git submodule -q add ../lib lib`)
      const { run } = await mountShell(join(root, 'work/lib'), { sandbox: { backend } })
      expect((await run('touch a && git add a && git commit -qm second')).stderr.text).toBe('')
      expect((await run('touch ../stray')).sandbox?.denial?.limit).toBe('outside-workspace')
    })

    it('keeps a temp file for the next command, in read-only mode too', async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox: { backend }, policy: { mode: 'read-only' } })
      const { stdout } = await run('file=$(mktemp); cat > "$file" <<END\nkept\nEND\necho "$file"')
      expect((await run(`cat ${stdout.text}`)).stdout.text).toBe('kept\n')
      expect((await run('echo x > file')).sandbox).toMatchObject({ denied: true, denial: { limit: 'read-only' } })
    })

    it("lets a session's commands talk over their own Unix socket", async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox: { backend } })
      await run(
        `node -e 'net.createServer((socket) => socket.end("hello")).listen(process.env.TMPDIR + "/${backend}")' &`,
      )
      const client = `node -e 'net.connect(process.env.TMPDIR + "/${backend}").pipe(process.stdout)'`
      expect((await run(`until [ -S "$TMPDIR/${backend}" ]; do sleep 0.05; done; ${client}`)).stdout.text).toBe('hello')
    })
  })
}
