import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { requireProgram } from '../../../test/support/programs.ts'
import { parseRemote } from '../src/git/remotes.ts'
import { gitHandler, listen, site, sshServer } from './servers.ts'
import { agentOn, machine } from './support.ts'

const LOGIN = 'me:s3cret-token'
const commit = 'git commit -q --allow-empty -m work'

function withRemotes() {
  const world = machine()
  world.sh('git init -q --bare -b main remotes/app.git; git init -q --bare -b main remotes/other.git')
  return { world, remotes: join(world.root, 'remotes') }
}

it.skipIf(!requireProgram('openssl'))(
  'fetches and pushes over HTTPS after one question, and shows the credentials to no command',
  async () => {
    const { world, remotes } = withRemotes()
    world.sh(
      'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=git -addext subjectAltName=IP:127.0.0.1',
    )
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(world.root, name)))
    const server = `127.0.0.1:${await listen(createServer({ key, cert }, gitHandler(remotes, LOGIN)))}`
    world.write('home/.gitconfig', `[credential]\nhelper = store\n[http]\nsslCAInfo = ${world.root}/cert\n`)
    world.write('home/.git-credentials', `https://${LOGIN}@${server}\n`)

    const answers = ['session', 'not that one']
    const { asked, outputs } = await agentOn(world, {
      commands: [
        `git init -q -b main; git remote add origin https://${server}/app.git; git fetch; git remote get-url origin`,
        // The pack is larger than git's buffer, so that it is sent in chunks.
        `head -c 2000000 /dev/urandom > big; git add big; ${commit}; GIT_TRACE_CURL=1 GIT_TRACE_REDACT=0 GIT_TRACE_CURL_NO_DATA=1 git push -u origin main; env`,
        `git clone -q https://${server}/app.git copy; cmp big copy/big; git rev-parse @{u}`,
        `curl -s $DSH_GIT_GATEWAY/https://${server}/app.git/settings`,
        `git push https://${server}/other.git main`,
      ],
      answer: () => answers.shift(),
    })
    const [fetched, pushed, cloned, probed, refused] = await outputs()
    expect(fetched).toBe(`https://${server}/app.git`)
    expect(pushed).toContain(`To https://${server}/app.git`)
    expect(pushed).not.toMatch(new RegExp(`s3cret|${btoa(LOGIN)}`))
    expect(cloned).toBe(world.sh('git -C remotes/app.git rev-parse main').trim())
    expect(probed).toContain('only fetches and pushes')
    expect(refused).toContain('not that one')
    expect(world.sh('git -C remotes/other.git branch')).toBe('')
    expect(asked).toEqual(
      ['app', 'other'].map(
        (name) => `Allow git to fetch from and push to https://${server}/${name}.git with your credentials?`,
      ),
    )
  },
)

it('uses an allowed host without credentials, until the remote is allowed too', async () => {
  const { world, remotes } = withRemotes()
  const serve = gitHandler(remotes, LOGIN, ({ url }) => url.includes('receive-pack'))
  const { url, port, requests } = await site((request, response) =>
    request.url.startsWith('/old.git')
      ? response.writeHead(301, { location: request.url.replace('old', 'app') }).end()
      : serve(request, response),
  )
  world.write(
    'home/.netrc',
    'machine elsewhere login x password y\nmachine 127.0.0.1\n  login me\n  password s3cret-token\n',
  )
  const commands = [`git init -q -b main; git ls-remote ${url}/old.git; ${commit}; git push -q ${url}/app.git main`]
  const allowHosts = [`localhost:${port}`]

  const [refused] = await (await agentOn(world, { commands, allowHosts })).outputs()
  expect(refused).toContain(`--allow-remote ${url}/app.git`)
  expect(requests.filter(({ headers }) => headers.authorization)).toEqual([])
  await (await agentOn(world, { commands, allowHosts, config: { allowRemotes: [`${url}/app`] } })).outputs()
  expect(world.sh('git -C remotes/app.git log --format=%s')).toBe('work\n')
})

it('signs in with the header that a CI checkout leaves in the repository', async () => {
  const { world, remotes } = withRemotes()
  const { url } = await site(gitHandler(remotes, LOGIN))
  const header = `git config http.${url}/.extraHeader 'AUTHORIZATION: Basic ${btoa(LOGIN)}'`
  const push = `git push -q ${url}/app.git main`
  const commands = [`git init -q -b main; ${header}; ${commit}; ${push}`]
  expect(await (await agentOn(world, { commands, config: { allowRemotes: [`${url}/app.git`] } })).outputs()).toEqual([
    '',
  ])
  expect(world.sh('git -C remotes/app.git log --format=%s')).toBe('work\n')
})

it.skipIf(!requireProgram('ssh'))("runs the user's ssh outside, for git alone", async () => {
  const { world, remotes } = withRemotes()
  const { port, commands, privateKey, knownHost } = await sshServer(remotes)
  const ssh = join(world.userHome, '.ssh')
  world.write('home/.ssh/key', privateKey)
  world.write('home/.ssh/known', knownHost)
  world.write(
    'home/.ssh/config',
    `Host forge\nHostName 127.0.0.1\nPort ${port}\nIdentityFile ${ssh}/key\nUserKnownHostsFile ${ssh}/known\n`,
  )
  world.write('home/.gitconfig', `[core]\nsshCommand = ssh -F ${ssh}/config\n`)

  const { asked, outputs } = await agentOn(world, {
    commands: [
      `git init -q -b main; git remote add origin git@forge:app.git; head -c 500000 /dev/urandom > big; git add big; ${commit}; git push -qu origin main`,
      'git clone -q git@forge:app.git copy; cmp big copy/big',
      `git ls-remote ssh://git@forge:${port}/missing.git`,
      `git fetch --upload-pack='id; git-upload-pack' origin`,
    ],
    answer: () => 'session',
  })
  expect(await outputs()).toEqual([
    '',
    '',
    expect.stringContaining('does not appear to be a git repository'),
    expect.stringContaining('only fetches and pushes'),
  ])
  expect(commands).toEqual([
    "git-receive-pack 'app.git'",
    "git-upload-pack 'app.git'",
    "git-upload-pack '/missing.git'",
  ])
  expect(asked).toEqual([
    expect.stringContaining(' git@forge:app.git '),
    expect.stringContaining(` ssh://git@forge:${port}/missing.git `),
  ])
})

it.each([
  ['https://me:pw@Example.com:443/a/b.git/', 'https://example.com/a/b.git'],
  ['git@example.com:a/b.git', 'git@example.com:a/b.git'],
  ['ssh://git@example.com/a/b.git', 'git@example.com:/a/b.git'],
  ['ssh://example.com:2222/~me/b', 'ssh://example.com:2222/~me/b'],
  ['[git@example.com:2222]:b', '[git@example.com:2222]:b'],
  ['ssh://git@[::1]:22/b', 'ssh://git@[::1]:22/b'],
  ['origin', undefined],
  ['-oProxyCommand=x:b', undefined],
  ["example.com:b';id'", undefined],
])('reads the remote %s as %s', (text, expected) => {
  expect(parseRemote(text)).toBe(expected)
})
