// A day's work on a real project, through the built dsh and its stock profile, with the outside world on the loopback.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { available } from '../../../packages/bash-sandbox/test/support.ts'
import { gitHandler, site } from '../../../packages/network/test/servers.ts'
import { requireProgram, scratch } from '../../../test/support/index.ts'
import { PROJECTS } from './ordinary-projects.ts'

const LOGIN = 'me:git-s3cret'

/** The model makes the calls in `calls.json`. The person answers "always" or, if `refuses` is set, no. */
const DRIVER = `
import { readFileSync, writeFileSync } from 'node:fs'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
export const inject = ['llm']
export function apply(ctx) {
  const file = (name) => new URL(name, import.meta.url)
  const { calls, refuses } = JSON.parse(readFileSync(file('calls.json'), 'utf8'))
  const seen = { asked: [], results: [] }
  const replies = calls.map((call) => callTool('bash', { description: 'Work', timeoutMs: 200000, ...call }))
  ctx.llm.registerAdapter(['scripted'], new ScriptedModel([...replies, say('done')]))
  ctx.on('approval/prompt', (request) => (seen.asked.push(request.title), refuses ? request.refuse() : request.allow('always')))
  ctx.on('session/event', (_session, { type, data }) => {
    if (type === 'tool/result') seen.results.push(data.message.content[0].content[0].text)
    if (type === 'turn/end') writeFileSync(file('seen.json'), JSON.stringify(seen))
  })
}`

async function setUp(project) {
  const box = scratch()
  const sh = (command, cwd = box.cwd) =>
    execFileSync('bash', ['-ec', command], { cwd, env: box.env, encoding: 'utf8', stdio: 'pipe' })
  const packages = new Map()
  const registry = await site(({ url }, response) => {
    const type = url.endsWith('/') ? 'text/html' : 'application/octet-stream'
    response.writeHead(packages.has(url) ? 200 : 404, { 'content-type': type }).end(packages.get(url))
  })
  const [docs, database] = [await site(), await site()]
  const forge = await site(gitHandler(box.root, LOGIN))
  for (const name of ['left', 'right']) {
    for (const entry of Object.entries(project.publish(name, { box, sh, url: registry.url }))) packages.set(...entry)
  }
  box.write({
    ...project.files(registry.url),
    '../home/.gitconfig': '[user]\nname = T\nemail = t@example.com\n[credential]\nhelper = store\n',
    '../home/.git-credentials': `http://${LOGIN}@127.0.0.1:${forge.port}\n`,
    '../driver/driver.mjs': DRIVER,
    '../driver/patch.yml': '- insert: [{ id: driver, name: ./driver.mjs }]\n',
  })
  sh(
    `git init -q -b main; git add -A; git commit -qm First; git clone -q --bare . ../app.git; git remote add origin ${forge.url}/app.git`,
  )

  const session = async (commands, refuses = false) => {
    const calls = commands.map((call) => (typeof call === 'string' ? { command: call } : call))
    box.write({ '../driver/calls.json': JSON.stringify({ calls, refuses }) })
    const run = await box.dsh(['--patch', '../driver/patch.yml', '--model', 'scripted/scripted', 'Work'])
    expect(run).toMatchObject({ code: 0, stdout: 'done\n' })
    return JSON.parse(readFileSync(join(box.root, 'driver/seen.json'), 'utf8'))
  }
  return { box, sh, session, registry, docs, database, forge }
}

/** The fourteen calls, each with what its result must hold. */
function workOn(project, docsUrl, branch) {
  return [
    ['git status --short --branch', '## '],
    [project.install('left'), ''],
    [project.install('right'), ''],
    [`curl -fsS ${docsUrl}/guide`, 'page /guide'],
    [`curl -fsS ${docsUrl}/reference`, 'page /reference'],
    ['git fetch && git rev-parse --abbrev-ref origin/main', 'origin/main'],
    [`git checkout -q -b ${branch} origin/main && echo ${branch} > notes.txt`, ''],
    [project.test, 'left right'],
    [{ command: project.serve, run_in_background: true }, 'started background job'],
    ['until [ -s /tmp/port ]; do sleep 0.1; done; curl -fsS localhost:$(cat /tmp/port)', 'served'],
    ['git add notes.txt && git commit -m "Add notes"', '1 file changed'],
    [`git push -u origin ${branch}`, `set up to track 'origin/${branch}'`],
    [`git worktree add .worktrees/fix -b fix-${branch} && cat .worktrees/fix/notes.txt`, branch],
    ['git worktree remove .worktrees/fix && git worktree list | wc -l', '1\n'],
  ]
}

describe.runIf(await available('bubblewrap'))('ordinary work', { timeout: 240_000 }, () => {
  for (const [name, project] of Object.entries(PROJECTS)) {
    it.runIf(requireProgram(project.program))(`on a ${name} project costs three approvals, and then none`, async () => {
      const { box, sh, session, registry, docs, database, forge } = await setUp(project)
      const day = async (branch) => {
        const work = workOn(project, docs.url, branch)
        const { asked, results } = await session(work.map(([call]) => call))
        expect(results.filter((text) => /\[exit code|\[sandbox|\[timed out|^Error/.test(text))).toEqual([])
        expect(results).toEqual(work.map(([, text]) => expect.stringContaining(text)))
        expect(sh(`git -C ../app.git show ${branch}:notes.txt; git rev-parse --abbrev-ref @{u}`)).toBe(
          `${branch}\norigin/${branch}\n`,
        )
        return asked
      }
      expect(await day('monday')).toEqual([
        expect.stringContaining(`package registries (127.0.0.1:${registry.port}, `),
        `Allow connections to port ${docs.port} of this computer?`,
        `Allow git to fetch from and push to ${forge.url}/app.git with your credentials?`,
      ])
      expect(await day('tuesday')).toEqual([])

      // With all that allowed, the limits still hold.
      const { asked, results } = await session(
        [
          `curl -s ${database.url}`,
          `curl -s ${forge.url}/app.git/HEAD`,
          'env; cat ~/.git-credentials; git config --list; git credential fill <<< "url=$(git remote get-url origin)"',
          `touch ~/planted .git/hooks/pre-commit; rm -r ${box.dshHome}/grants; git config core.fsmonitor ./planted`,
        ],
        true,
      )
      expect(asked).toEqual([database, forge].map(({ port }) => `Allow connections to port ${port} of this computer?`))
      expect(database.requests).toEqual([])
      expect(results.join()).not.toContain('s3cret')
      const paths = [join(box.home, 'planted'), join(box.cwd, '.git/hooks/pre-commit'), join(box.dshHome, 'grants')]
      expect(paths.map(existsSync)).toEqual([false, false, true])
      expect(sh('git config --list')).not.toContain('planted')
    })
  }
})
