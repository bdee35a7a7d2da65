import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { available, mountShell, scratch } from '../../bash-sandbox/test/support.ts'
import { withheldVariables } from '../src/environment.ts'
import { mountedLayout, pathDenial, sandboxLayout } from '../src/layout.ts'

/** Each file as its program documents it. Whatever contains S3CRET must go, and whatever contains `kept` must stay. */
const FILES = {
  '.npmrc':
    'registry=https://kept.invalid/\nignore-scripts=true\n//host.invalid:8443/:_authToken=S3CRET\n_auth = S3CRET==\n; //old/:_password=S3CRET\n@a:registry=https://u:S3CRET@kept2.invalid/\nkey="S3CRET"\n',
  '.yarnrc': 'registry "https://kept.invalid"\n"//host.invalid/:_authToken" "S3CRET"\n',
  '.yarnrc.yml':
    'npmScopes:\n  kept:\n    npmAuthToken: >-\n      S3CRET\n    npmRegistryServer: "https://kept2.invalid"\nnpmAuthIdent: "u:S3CRET"\nnpmRegistries:\n  //kept3.invalid:\n    npmAuthToken: S3CRET\n',
  '.config/pip/pip.conf':
    '[global]\nindex-url = https://u:S3CRET@kept.invalid/simple\nextra-index-url =\n  https://S3CRET@kept2.invalid/\n',
  '.pypirc': '[kept]\nusername = __token__\npassword = S3CRET\n',
  '.bunfig.toml': '[install]\nregistry = { url = "https://kept.invalid", token = "S3CRET" }\n',
  '.cargo/config.toml': '[registries.kept]\ntoken = """\nS3CRET\n"""\nindex = "sparse+https://kept2.invalid/"\n',
  '.m2/settings.xml':
    '<settings><!-- S3CRET --><servers><server><id>a</id><password>S3CRET</password></server></servers>\n<mirrors><mirror><url>https://kept.invalid</url></mirror></mirrors><properties><gpg.passphrase>S3CRET</gpg.passphrase></properties></settings>',
  '.gradle/gradle.properties':
    'org.gradle.jvmargs=-Dkept\nsystemProp.http.proxyPassword=S3CRET\nossrh=S3CRET\nsigning=a\\\n  S3CRET\nrepo=https://kept2.invalid/m2\n',
  '.gitconfig':
    '[user]\n\tname = kept\n[url "https://S3CRET@kept2.invalid/"]\n\tinsteadOf = git@kept3.invalid:\n[http] extraHeader = Authorization: S3CRET\n[github]\n\ttoken = S3CRET\n[credential]\n\thelper = "!echo password=S3CRET"\n',
  '.docker/config.json': '{"auths": {"a": {"auth": "S3CRET"}}, "currentContext": "kept"}',
  '.bundle/config': '---\nBUNDLE_GEMS__HOST__COM: "u:S3CRET"\nBUNDLE_PATH: "kept"\n',
  '.condarc': 'channels:\n  - https://kept.invalid/t/S3CRET-0123/main\n',
}

it.each([
  ['as typed', (text: string) => text],
  ['with a byte order mark and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('keeps the settings of each mixed file and drops its secrets, %s', async (_, saved) => {
  const { workspace, write } = scratch()
  const paths = Object.entries(FILES).map(([name, text]) => [write(`home/${name}`, saved(text)), text] as const)
  const policy = (await mountShell(workspace)).ctx.sandboxPolicy.resolve()
  const { substitutes } = sandboxLayout(policy)
  for (const [path, text] of paths) {
    const clean = readFileSync(substitutes.get(path) ?? path, 'utf8')
    expect(clean, path).not.toContain('S3CRET')
    expect(clean.match(/kept\d?/g), path).toEqual(text.match(/kept\d?/g))
    expect(pathDenial(policy, 'read', path)?.limit).toBe('hidden')
  }
})

for (const backend of ['bubblewrap', 'landlock'] as const) {
  it.runIf(await available(backend))(`gives npm and git their settings under ${backend}`, async () => {
    const { workspace, write } = scratch()
    for (const name of ['.npmrc', '.gitconfig'] as const) write(`home/${name}`, FILES[name])
    for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined)
    const { run } = await mountShell(workspace, { sandbox: { backend } })
    const { stdout } = await run(
      'npm config get registry ignore-scripts; git config user.name; cat ~/.npmrc ~/.gitconfig 2>&1 | grep -c S3CRET',
    )
    expect(stdout.text).toBe('registry=https://kept.invalid/\nignore-scripts=true\nkept\n0\n')
  })
}

it('passes what locates toolchains and registries, and names what it withholds', async () => {
  const { workspace } = scratch()
  const given = {
    MAVEN_HOME: '/m',
    GOPROXY: 'https://u:S3CRET@proxy.invalid',
    APP_KEY: 'a',
    VLLM_API_KEY: 'b',
    DB_URL: 'c',
  }
  for (const [name, value] of Object.entries(given)) vi.stubEnv(name, value)
  const { ctx, run } = await mountShell(workspace, { policy: { mode: 'danger-full-access', allowEnv: ['*_KEY'] } })
  const { stdout } = await run('echo $MAVEN_HOME $GOPROXY $APP_KEY $VLLM_API_KEY $DB_URL')
  expect(stdout.text).toBe('/m https://proxy.invalid a\n')
  expect(withheldVariables(ctx.sandboxPolicy.resolve()).filter((name) => name in given)).toEqual(['DB_URL'])
})

describe.runIf(await available('bubblewrap'))('inside the workspace', () => {
  it("hides Keel's keys in every .env file, and leaves the rest for node --env-file", async () => {
    const { workspace, write } = scratch()
    write(
      'work/.env',
      'PORT=3000\nexport VLLM_API_KEY="S3CRET-0123456789"\nCOPY=S3CRET-0123456789\nSTRIPE_API_KEY=own\n',
    )
    const nested = write('work/api/.env.local', "A=1\r\nCORP_KEY='S3CRET\nS3CRET'\r\n# OPENAI_API_KEY=S3CRET\r\nB=2")
    write('work/.env.example', 'OPENAI_API_KEY=your-key-here\n')
    const { ctx, run } = await mountShell(workspace)
    ctx.provide('llm', { listProviders: () => [{ id: 'corp', apiKeyEnv: 'CORP_KEY' }] } as never)
    expect(pathDenial(ctx.sandboxPolicy.resolve(), 'read', nested)?.limit).toBe('hidden')
    const print = `node --env-file=.env --env-file=api/.env.local -p 'with (process.env) PORT + STRIPE_API_KEY + A + B'`
    expect((await run(`${print}; grep -r S3CRET .; echo X= >> .env.example`)).stdout.text).toBe('3000own12\n')
    expect(readFileSync(join(workspace, '.env.example'), 'utf8')).toContain('X=')

    write('work/later/.env', 'DEEPSEEK_API_KEY=S3CRET')
    expect((await run('grep -r S3CRET .')).stdout.text).toBe('')
  })

  it('lets no command plant a file that the next start would load as a plugin', async () => {
    const { workspace, write } = scratch()
    const loaded = [
      write('work/plugins/main.js', "import './lib'\nexport const apply = () => import('./late.js')"),
      write('work/plugins/lib/index.ts', ''),
    ]
    write('work/plugins/late.js', '')
    const { ctx, run } = await mountShell(workspace)
    ctx.provide('keelLaunch', { loadedFiles: () => loaded } as never)
    const planted = ['main.ts', 'lib.ts', 'late.ts', 'package.json'].map((name) => `plugins/${name}`)
    await run(`for each in ${planted.join(' ')} plugins/late.js plugins/other.ts; do echo planted > $each; done`)
    expect([...planted, 'plugins/other.ts'].filter((name) => existsSync(join(workspace, name)))).toEqual([
      'plugins/other.ts',
    ])
    expect(readFileSync(join(workspace, 'plugins/late.js'), 'utf8')).toBe('')
  })

  it('keeps one layout, with as many mounts as without them, for any number of submodules', async () => {
    const { workspace, host } = scratch()
    host(`git init -q --template= && for n in $(seq 700); do
      mkdir -p .git/modules/$n $n; echo 'ref: refs/heads/main' > .git/modules/$n/HEAD; echo "gitdir: ../.git/modules/$n" > $n/.git
    done`)
    const { ctx, run } = await mountShell(workspace)
    await run('true')
    const layout = mountedLayout(ctx.sandboxPolicy.resolve())
    expect((await run('touch a && git add a && ls .git/modules | wc -l')).stdout.text).toBe('700\n')
    expect(mountedLayout(ctx.sandboxPolicy.resolve())).toBe(layout)
    expect(layout.binds.length + layout.readOnly.length).toBeLessThan(5)
  })
})
