import { spawn } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'
import { afterAll, expect, onTestFinished } from 'vitest'
import { ROOT } from '../../scripts/lib/workspace.ts'
import { scratch } from '../support/index.ts'

type Env = Record<string, string | undefined>

/** The environment of a user's shell: without what pnpm and vitest add, so nothing resolves from the checkout. */
const USER_ENV: Env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|pnpm_|NODE_(PATH|ENV)$)/.test(name))),
  npm_config_registry: process.env.npm_config_registry,
  PATH: process.env.PATH?.split(delimiter).filter(isOutsideCheckout).join(delimiter),
  GIT_AUTHOR_NAME: 'Release check',
  GIT_AUTHOR_EMAIL: 'check@example.invalid',
  GIT_COMMITTER_NAME: 'Release check',
  GIT_COMMITTER_EMAIL: 'check@example.invalid',
}

function isOutsideCheckout(dir: string): boolean {
  return !dir.startsWith(join(ROOT, 'node_modules')) && !dir.startsWith('.')
}

export const PNPM: string = join(ROOT, 'node_modules/.bin/pnpm')

/** Runs a program to its end. `output` holds both streams. */
export function attempt(
  cwd: string,
  [command, ...args]: string[],
  env: Env = {},
): Promise<{ code: number | null; stdout: string; output: string }> {
  const child = spawn(command!, args, { cwd, env: { ...USER_ENV, ...env }, stdio: ['ignore', 'pipe', 'pipe'] })
  const text = { stdout: '', output: '' }
  child.stdout.setEncoding('utf8').on('data', (chunk) => (text.stdout += chunk))
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (text.output += chunk))
  return new Promise((resolve, reject) => child.on('error', reject).on('close', (code) => resolve({ code, ...text })))
}

/** Returns the stdout of a program that must succeed. */
export async function run(cwd: string, command: string[], env?: Env): Promise<string> {
  const { code, stdout, output } = await attempt(cwd, command, env)
  if (code !== 0) throw new Error(`${command.join(' ')} exited with ${code}:\n${output}`)
  return stdout
}

/** A folder outside the checkout that lasts as long as the test file. Call it at the top level. */
export function tempFolder(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'keel-check-')))
  afterAll(() => rmSync(dir, { recursive: true, force: true }))
  return dir
}

export function writeFiles(dir: string, files: Record<string, string | object>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content))
  }
}

export async function commitAll(dir: string, message: string): Promise<void> {
  await run(dir, ['git', 'add', '--all'])
  await run(dir, ['git', '-c', 'commit.gpgSign=false', 'commit', '--quiet', '--message', message])
}

/** Makes `dir` a repository whose one commit is the working tree, so that uncommitted changes are checked too. */
export async function copyRepository(dir: string): Promise<void> {
  const listing = await run(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  for (const path of listing.split('\0')) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(dir, path))
  }
  await run(dir, ['git', 'init', '--quiet', '--initial-branch=main'])
  await commitAll(dir, 'Copy the working tree')
}

/** Runs an installed `dsh` on a copy of demo 06 that has no `node_modules` near it. */
export async function expectToolLoop(dsh: string): Promise<void> {
  const { cwd, env } = scratch()
  const filter = (path: string): boolean => !['node_modules', '.dsh-home'].includes(basename(path))
  cpSync(join(ROOT, 'demos/06-tool-echo'), cwd, { recursive: true, filter })
  const command = [dsh, '--profile', 'headless', '--patch', 'tool.patch.yml', '请 echo 一句话验证工具链路']
  expect((await run(cwd, command, { ...env, PATH: USER_ENV.PATH })).split('\n')).toEqual([
    '[echo-tool] 已注册 echo 工具',
    '[echo-tool] 收到调用：args={"text":"来自 MockAdapter 的问候"} callId=call-echo-1',
    'echo 工具返回了：「来自 MockAdapter 的问候」。任务完成。',
    '',
  ])
}

/** The search needs both of the binaries that stay outside the bundle: ripgrep and a sandbox. */
export async function expectSearch(dsh: string): Promise<void> {
  const { cwd, env } = scratch({ 'notes.txt': 'a needle\n' })
  const found = await run(cwd, [dsh, 'tools', 'call', 'grep', '{"pattern":"needle"}'], { ...env, PATH: USER_ENV.PATH })
  expect(found).toContain('a needle')
}

/** A terminal needs a native module, which the sandbox must be able to load from wherever `dsh` is installed. */
export async function expectTerminal(dsh: string): Promise<void> {
  const { cwd, env } = scratch()
  const call = [dsh, 'tools', 'call', 'terminal_open', '{"command":"stty size","timeoutMs":60000}']
  expect(await run(cwd, call, { ...env, PATH: USER_ENV.PATH })).toContain('40 120')
}

/** Starts an installed `dsh web`, and loads the page with all that it names. */
export async function expectWebPage(dsh: string): Promise<void> {
  const { cwd, env } = scratch()
  const server = spawn(dsh, ['web', '--port', '0', '--no-open'], { cwd, env })
  onTestFinished(() => void server.kill('SIGKILL'))
  const url = await new Promise<string>((resolve, reject) => {
    let output = ''
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        const match = /http:\/\/127\.0\.0\.1:\S+(?=\s)/.exec((output += chunk))
        if (match) resolve(match[0])
      })
    }
    server.on('error', reject).on('close', () => reject(new Error(`dsh web ended early:\n${output}`)))
  })

  const page = await (await fetch(url)).text()
  const assets = [...page.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path!)
  expect(assets).toContainEqual(expect.stringMatching(/\.js$/))
  for (const path of assets) expect((await fetch(new URL(path, url))).status, path).toBe(200)
  expect((await fetch(new URL('/api/sessions', url))).status).toBe(401)
}
