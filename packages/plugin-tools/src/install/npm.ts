import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode, HarnessError, onAbort, tailOf, type Places } from '@dsh-keel/dsh-common'
import { startChild } from '@dsh-keel/dsh-subprocess/process'
import { createTar } from 'nanotar'
import { readPackage } from '../manifest.ts'

const TIMEOUT_MS = 15 * 60_000
/** With npm's own back-off, a registry that is out of reach means 70 seconds of silence. */
const RETRY_WAIT_MS = 2000
const MAX_OUTPUT_CHARS = 4000

/**
 * Loaded into npm, because --ignore-scripts has two holes. npm 10 runs the `prepare` of a folder or a git
 * dependency regardless, and every npm installs a git dependency's dev dependencies, in a second npm.
 */
const NO_SCRIPTS = `
const processes = require('node:child_process')
const { spawn } = processes
processes.spawn = (command, args, options) =>
  options?.env?.npm_lifecycle_event || options?.env?._PACOTE_NO_PREPARE_
    ? spawn(process.execPath, ['-e', ''], { stdio: options.stdio })
    : spawn(command, args, options)
`

export interface NpmOptions {
  readonly allowScripts: boolean
  readonly verbose: boolean
  readonly signal: AbortSignal
  readonly env: Places['env']
  /** Packages that are never fetched, since the running `dsh` provides them. It grows as more of upstream's are met. */
  readonly hostPackages: Set<string>
}

/** Makes `dir` an npm project in which every host package, however deep, is an empty stand-in. Its dependencies stay. */
export function createProject(dir: string, { hostPackages }: NpmOptions): void {
  // An archive, because npm 11 misplaces a folder that overrides a dependency of a local package.
  const standIn = join(dir, 'stand-in.tar')
  mkdirSync(dir, { recursive: true })
  writeFileSync(
    standIn,
    createTar([{ name: 'package/package.json', data: '{"name":"dsh-stand-in","version":"0.0.0"}' }]),
  )
  const overrides = Object.fromEntries([...hostPackages].map((name) => [name, `file:${standIn}`]))
  const manifest = { name: 'dsh-install', private: true, dependencies: readPackage(dir)?.dependencies, overrides }
  writeFileSync(join(dir, 'package.json'), JSON.stringify(manifest))
  writeFileSync(join(dir, 'no-scripts.cjs'), NO_SCRIPTS)
}

/** Installs into a project. Each package holds all its dependencies in its own folder, so it can be moved. */
export function npmInstall(
  dir: string,
  specs: readonly string[],
  options: NpmOptions,
  extraFlags: string[] = [],
): Promise<void> {
  const { allowScripts, verbose, signal } = options
  const flags = `install --install-strategy=shallow --install-links --legacy-peer-deps --save --save-prod --no-global
    --no-dry-run --no-package-lock --no-audit --no-fund --no-update-notifier --ignore-scripts=${!allowScripts}
    --fetch-retry-mintimeout=${RETRY_WAIT_MS} --fetch-retry-maxtimeout=${RETRY_WAIT_MS}`
  const args = [
    ...flags.split(/\s+/),
    ...extraFlags,
    `--loglevel=${verbose ? 'info' : 'error'}`,
    '--prefix',
    dir,
    '--',
    ...specs,
  ]
  const preload = `${options.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(dir, 'no-scripts.cjs'))}`
  const env = {
    ...options.env,
    npm_lifecycle_event: undefined,
    DSH_DATABASE_URL: undefined,
    ...(!allowScripts && { NODE_OPTIONS: preload }),
  }

  return new Promise((resolve, reject) => {
    // It stays in the user's terminal, where ssh may ask for a passphrase.
    const npm = startChild(['npm', ...args], { cwd: dir, env, stdio: ['ignore', 'pipe', 'pipe'], timeout: TIMEOUT_MS })
    const stopListening = onAbort(signal, () => npm.kill())
    let output = ''
    for (const stream of [npm.stdout!, npm.stderr!]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = tailOf(output + text, MAX_OUTPUT_CHARS)
        if (verbose) process.stderr.write(text)
      })
    }
    const fail = (message: string): void => reject(new HarnessError(message, 'INSTALL_FAILED'))
    npm.on('error', (error) =>
      fail(errorCode(error) === 'ENOENT' ? 'npm is not on PATH. It comes with Node.js.' : `npm: ${error.message}`),
    )
    npm.on('close', (code) => {
      stopListening()
      if (code === 0) return resolve()
      const reason = code === null ? 'It was stopped before it had finished.' : tidy(output)
      fail(`npm could not install ${specs.join(', ')}:\n${reason}`)
    })
  })
}

function tidy(output: string): string {
  const [, missing] = /^npm \S+ 404 .*'(.+)' (?:could not be found|is not in)/m.exec(output) ?? []
  if (missing) {
    return `  The registry has no ${missing}, or you may not read it. Check the name, or give a git URL, a tarball or a folder.`
  }
  const [, url, reason] = /request to (\S+) failed, reason: (.*)/.exec(output) ?? []
  if (url) return `  ${url} cannot be reached (${reason}). Check the network, and npm's registry and proxy settings.`
  const lines = output.split('\n').map((line) => line.replace(/^npm (?:error|ERR!) ?/, '').trim())
  return lines
    .filter((line) => line && !line.startsWith('A complete log'))
    .map((line) => `  ${line}`)
    .join('\n')
}
