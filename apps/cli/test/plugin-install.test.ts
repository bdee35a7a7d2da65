import { once } from 'node:events'
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { requireProgram, scratch } from '../../../test/support/index.ts'
import { gitUrl, startRegistry, tarball, writePackage } from './plugin-registry.ts'

const PEERS = { peerDependencies: { '@deepseek-ai/dsh-tools': '^0.1.0-rc.6', '@deepseek-ai/cordis': '^4.0.1' } }

async function setUp() {
  const box = scratch()
  const registry = await startRegistry(box)
  const profile = join(box.dshHome, 'profiles/headless')
  const call = async (tool, ...flags) => (await registry.dsh('tools', 'call', tool, ...flags)).stdout.trim()
  const manifest = () => JSON.parse(box.read(join(profile, 'package.json')))
  // One profile, unless the test names another, since each is a boot of its own.
  const add = (...args) =>
    registry.dsh('plugin', 'add', ...args, ...(args.includes('--profile') ? [] : ['--profile', 'headless']))
  return { box, ...registry, profile, call, manifest, add }
}

/** Every name, link and byte below a folder. */
function contentsOf(path) {
  const stat = lstatSync(path, { throwIfNoEntry: false })
  if (!stat?.isDirectory()) return stat && (stat.isSymbolicLink() ? readlinkSync(path) : readFileSync(path, 'hex'))
  return Object.fromEntries(readdirSync(path).map((name) => [name, contentsOf(join(path, name))]))
}

describe.skipIf(!requireProgram('npm') || !requireProgram('git'))(
  'dsh plugin add, remove and list',
  { timeout: 180_000 },
  () => {
    it('installs from a folder, a tarball, git and a registry, and removes again', async () => {
      const { box, dsh, publish, add, call, manifest, profile, requests } = await setUp()
      const make = (name, dir = name) => writePackage(box, dir, { name, ...PEERS }, `'from ${name}'`)
      make('folder', 'a folder')
      publish(make('named', 'published'))
      const added = await add('./a folder', tarball(make('packed')), gitUrl(box, make('cloned')), 'named')
      expect([added.code, added.stderr]).toEqual([0, ''])
      const names = ['folder', 'packed', 'cloned', 'named']
      for (const name of names) expect(await call(name)).toBe(`from ${name}`)
      expect(new Set(requests)).toEqual(new Set(['named', 'named.tgz']))
      expect(manifest().dependencies).toMatchObject({ named: '^1.0.0', cloned: `git+file://${box.cwd}/cloned` })

      expect((await dsh('plugin', 'remove', 'packed')).code).toBe(0)
      const { packages } = JSON.parse((await dsh('plugin', 'list', '--json')).stdout)
      expect(packages.slice(2).map(({ name, kind }) => `${name} ${kind}`)).toEqual([
        'folder bundle',
        'cloned bundle',
        'named bundle',
      ])
      expect(readdirSync(join(profile, 'node_modules'))).toEqual(['cloned', 'folder', 'named'])
      expect((await dsh('plugin', 'remove', 'namd')).stderr).toContain('Did you mean "named"?')
      expect((await dsh('plugin', 'remove', '@deepseek-ai/dsh-base')).code).toBe(1)
    })

    it("never downloads upstream's packages, at any depth, but gets the other dependencies and peers", async () => {
      const { box, publish, add, call, profile, requests } = await setUp()
      const upstream = { '@deepseek-ai/dsh-llm': '0.1.0-rc.6', '@deepseek-ai/dsh-typert-protocol': '*' }
      publish(writePackage(box, 'later', { name: '@deepseek-ai/dsh-later' }))
      const helper = gitUrl(
        box,
        writePackage(box, 'helper', { name: '@deepseek-ai/dsh-community-helper', dependencies: upstream }),
      )
      for (const name of ['peer', 'sharp']) publish(writePackage(box, name, { name }))
      const manifest = {
        name: 'deep',
        dependencies: {
          '@deepseek-ai/dsh-tools': '^0.1.0-rc.6',
          '@deepseek-ai/dsh-community-helper': helper,
          '@deepseek-ai/dsh-later': '*',
          '@deepseek-ai/dsh-unpublished': '*',
          aliased: 'npm:@deepseek-ai/dsh-later@1',
        },
        optionalDependencies: { '@deepseek-ai/dsh': '*' },
        peerDependencies: { peer: '^1', sharp: '*', spare: '*', '@deepseek-ai/dsh-of-a-later-release': '*' },
        peerDependenciesMeta: { sharp: { optional: true }, spare: { optional: true } },
      }
      const head = `import helper from '@deepseek-ai/dsh-community-helper'; import peer from 'peer'; import 'sharp'`
      publish(writePackage(box, 'published', manifest, '`${helper} ${peer}`', head))

      expect(await add('deep')).toMatchObject({ code: 0, stderr: '' })
      expect(await call('deep')).toBe('@deepseek-ai/dsh-community-helper peer')
      expect(requests.filter((path) => !/^((deep|peer|sharp)(\.tgz)?|.*dsh-(later|unpublished))$/.test(path))).toEqual(
        [],
      )
      const installed = readdirSync(join(profile, 'node_modules'), { recursive: true })
      expect(installed.filter((path) => /@deepseek-ai\/[^/]+$/.test(path))).toEqual([
        'deep/node_modules/@deepseek-ai/dsh-community-helper',
      ])
      for (const name of ['tools@0.1.0-rc.8', 'later'])
        expect((await add(`@deepseek-ai/dsh-${name}`)).stderr).toContain('is a part of the harness')
    })

    it("installs a local package that depends on upstream's packages", async () => {
      const { box, add, call, requests } = await setUp()
      const manifest = { name: 'local', dependencies: { '@deepseek-ai/dsh-tools': '^0.1.0-rc.6' } }
      expect(await add(writePackage(box, 'local', manifest, `'local'`))).toMatchObject({ code: 0, stderr: '' })
      expect([await call('local'), requests]).toEqual(['local', []])
    })

    it('runs scripts only when asked, those of git dependencies included', async () => {
      const { box, add, requests } = await setUp()
      const ran = join(box.root, 'ran')
      mkdirSync(ran)
      const scriptsOf = (name) => ({
        prepare: `touch ${ran}/${name}-prepare`,
        postinstall: `touch ${ran}/${name}-postinstall`,
      })
      const inner = gitUrl(box, writePackage(box, 'inner', { name: 'inner', scripts: scriptsOf('inner') }))
      const outer = gitUrl(
        box,
        writePackage(box, 'outer', { name: 'outer', scripts: scriptsOf('outer'), dependencies: { inner } }),
      )
      const devDependencies = { '@deepseek-ai/dsh-tools': '*' }
      const typed = gitUrl(
        box,
        writePackage(box, 'typed', { name: 'typed', scripts: scriptsOf('typed'), devDependencies }),
      )
      const folder = writePackage(box, 'folder', { name: 'folder', scripts: scriptsOf('folder') })

      const { code, stderr } = await add(outer, typed, folder)
      expect([code, readdirSync(ran), requests]).toEqual([0, [], []])
      expect(stderr).toContain('The install scripts of outer, inner were not run')
      expect((await add(outer, '--allow-scripts')).code).toBe(0)
      expect(readdirSync(ran)).toEqual(['inner-postinstall', 'inner-prepare', 'outer-postinstall', 'outer-prepare'])
    })

    it('leaves the profile as it was, whatever fails', async () => {
      const { box, add, env, profile, server } = await setUp()
      expect((await add('absent', '--profile', 'fresh')).code).toBe(1)
      expect(existsSync(join(box.dshHome, 'profiles'))).toBe(false)
      await add(writePackage(box, 'good', { name: 'good' }, `'old'`))
      const before = contentsOf(profile)

      const broken = (dir, patch) => {
        writePackage(box, dir, { name: 'good' }, `'new'`)
        box.write({ [`${dir}/cordis.patch.yml`]: patch })
        return `./${dir}`
      }
      const failures = [
        [[writePackage(box, 'other', { name: 'other' }), 'absent'], 'The registry has no absent@*'],
        [[broken('syntax', '- insert: [')], /good\/cordis\.patch\.yml:1/],
        [[broken('clash', '- insert: [{ id: tools, name: good }]')], 'The id "tools" is already used'],
        [
          [writePackage(box, 'unbuilt', { name: 'unbuilt', main: 'dist/x.js', scripts: { prepare: 'tsc' } })],
          '--allow-scripts',
        ],
        [['./nowhere'], 'There is no file or folder'],
      ]
      for (const [specs, reason] of failures) {
        const { code, stderr } = await add(...specs)
        expect([code, contentsOf(profile)]).toEqual([1, before])
        expect(stderr).toMatch(reason)
      }

      const interrupted = box.start(['plugin', 'add', 'never-answers'], { env })
      await once(server, 'stalled')
      interrupted.child.kill('SIGINT')
      expect([(await interrupted.done).code, contentsOf(profile)]).toEqual([130, before])
    })

    it('installs for every front end in which the plugin starts, and changes nothing if there is none', async () => {
      const { box, dsh, call } = await setUp()
      const add = (name, head, ...flags) =>
        dsh('plugin', 'add', writePackage(box, name, { name }, `'ran'`, head), ...flags)
      const failures = [
        ['lacking', "import '@deepseek-ai/dsh-workflow'", 'Keel does not provide @deepseek-ai/dsh-workflow'],
        ['exits', 'console.error("no licence"); process.exit(2)', 'no licence'],
      ]
      for (const [name, head, reason] of failures) {
        const { code, stdout, stderr } = await add(name, head, '--profile', 'web')
        expect([code, stdout, existsSync(join(box.dshHome, 'profiles'))]).toEqual([1, '', false])
        expect(stderr).toContain(reason)
      }

      const picky = "if (process.argv.includes('terminal')) throw new Error('not in a terminal')"
      const added = await add('picky', picky)
      expect(added.stdout).toContain('to the profiles "headless" and "web"')
      expect(added.stderr).toMatch(/The profile "terminal" is unchanged.*not in a terminal/s)
      expect(await call('picky', '--profile', 'web')).toBe('ran')

      // A fault that the installed version has too is still the plugin's.
      expect((await add('picky', picky, '--profile', 'terminal', '--force')).stderr).toContain('will not start')
      expect((await add('picky', picky, '--profile', 'terminal')).code).toBe(1)
      expect((await dsh('plugin', 'remove', 'picky')).stdout).toContain('"headless", "terminal" and "web"')
    })

    it('says that a plugin is partly working, when it is installed and in dsh doctor', async () => {
      const { box, add, dsh } = await setUp()
      const dir = writePackage(box, 'half', { name: 'half' }, `''`)
      // Waiting for a service under its former name too is no fault.
      const waits = "['workflowEngine', 'webServer', 'httpServer'].forEach((name) => ctx.inject([name], () => {}))"
      box.write({ 'half/index.js': `export const apply = (ctx) => ${waits}` })
      const reason = 'A part of it waits for the service "workflowEngine", which upstream has and Keel does not.'
      expect(await add(dir)).toMatchObject({
        code: 0,
        stderr: `dsh: warning: Plugin "half" is partly working. ${reason}\n`,
      })
      expect((await dsh('doctor')).stdout).toContain(`Partly working\n  half: ${reason}`)
    })

    it("installs a folder of a repository and not its root, and updates it from there with pnpm's options", async () => {
      const { box, add, dsh, call } = await setUp()
      const root = writePackage(box, 'repo', { name: 'root' })
      writePackage(box, 'repo/packages/inner', { name: 'inner' }, `'old'`)
      const url = gitUrl(box, root)
      expect((await add(`${url}#path:/nowhere`)).stderr).toContain('no package in the folder /nowhere')
      await add(`${url}#path:/packages/inner`)
      expect(await call('inner')).toBe('old')

      writePackage(box, 'repo/packages/inner', { name: 'inner' }, `'new'`)
      gitUrl(box, root)
      expect((await dsh('plugin', 'update', 'iner')).stderr).toContain('Did you mean "inner"?')
      const updated = await dsh('plugin', 'update', '-w', 'inner', '--reporter=ndjson')
      expect([updated.stdout, await call('inner')]).toEqual([expect.stringContaining('the profile "headless",'), 'new'])
    })

    it('says in a line that the registry cannot be reached', async () => {
      const { add, server } = await setUp()
      server.removeAllListeners('request').on('request', ({ socket }) => socket.destroy())
      expect((await add('good')).stderr).toMatch(/^.*\n {2}http:\S+\/good cannot be reached .*\n.*is unchanged\.\n$/)
    })

    it('undoes a swap that fails halfway', async () => {
      const { box, add, profile } = await setUp()
      await add(writePackage(box, 'v1', { name: 'good' }, `'old'`))
      box.write({ [join(profile, 'node_modules/@blocked')]: 'a file where a folder must go' })
      const before = contentsOf(profile)
      const { code } = await add(
        writePackage(box, 'v2', { name: 'good' }, `'new'`),
        writePackage(box, 'b', { name: '@blocked/b' }),
      )
      expect([code, contentsOf(profile)]).toEqual([1, before])
    })

    it('adds to a profile that pnpm made, and leaves its packages alone', async () => {
      const { box, add, dsh, call, manifest, profile } = await setUp()
      const store = writePackage(
        box,
        join(profile, 'node_modules/.pnpm/old@1.0.0/node_modules/old'),
        { name: 'old' },
        `'old'`,
      )
      symlinkSync('.pnpm/old@1.0.0/node_modules/old', join(profile, 'node_modules/old'))
      const linked = writePackage(box, 'linked', { name: 'linked' }, `'linked'`)
      symlinkSync(linked, join(profile, 'node_modules/linked'))
      const bundles = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless', 'old', 'linked']
      const dependencies = { old: '1.0.0', linked: `link:${linked}` }
      box.write({
        [join(profile, 'package.json')]: JSON.stringify({
          pnpm: { kept: true },
          dependencies,
          dsh: { profile: { bundles } },
        }),
        [join(profile, 'pnpm-lock.yaml')]: 'lockfileVersion: 9\n',
      })
      const before = contentsOf(store)

      expect((await add(writePackage(box, 'fresh', { name: 'fresh' }, `'fresh'`))).code).toBe(0)
      expect([await call('old'), await call('linked'), await call('fresh')]).toEqual(['old', 'linked', 'fresh'])
      expect((await dsh('plugin', 'remove', 'linked')).code).toBe(0)
      expect([existsSync(join(linked, 'index.js')), contentsOf(store)]).toEqual([true, before])
      expect(manifest()).toMatchObject({
        pnpm: { kept: true },
        dsh: { profile: { bundles: [...bundles.slice(0, 3), 'fresh'] } },
      })
    })

    it('says how to mount a package with no bundle, and follows edits of a linked one', async () => {
      const { box, add, dsh, call } = await setUp()
      const dir = writePackage(box, 'plain', { name: 'plain', dsh: undefined }, `'first'`)
      const { stdout } = await add(`link:${dir}`, '--profile', 'mine')
      const [, file, rows] = /put this in (.*):\n(.*\n.*\n)/.exec(stdout)
      box.write({ [file]: rows })
      writePackage(box, 'plain', { name: 'plain', dsh: undefined }, `'second'`)
      expect(await call('plain', '--profile', 'mine')).toBe('second')
      expect((await dsh('plugin', '--profile', 'mine', 'remove', 'plain')).stderr).toContain(
        'This row still names plain',
      )
    })
  },
)
