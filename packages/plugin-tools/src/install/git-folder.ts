// A package in a folder of a git repository, as in `github:owner/repo#path:/packages/one`.
// npm reads such a spec, but installs the repository's root under the name of the folder's package.
import { once } from 'node:events'
import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode, HarnessError, isInside, onAbort, tailOf, usageError } from '@dsh-keel/dsh-common'
import { startChild } from '@dsh-keel/dsh-subprocess/process'
import type { NpmOptions } from './npm.ts'

const TIMEOUT_MS = 15 * 60_000
const MAX_OUTPUT_CHARS = 2000
const HOSTS: Record<string, string> = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' }

export interface GitFolder {
  readonly url: string
  readonly ref: string
  readonly folder: string
}

/** pnpm puts `&` between a ref and the path, and npm `::`. Any other spec gives undefined. */
export function gitFolderOf(spec: string): GitFolder | undefined {
  const [repository = '', fragment = ''] = spec.split(/#(.*)/s)
  const parts = fragment.split(/&|::/).filter(Boolean)
  const folder = parts.find((part) => part.startsWith('path:'))?.slice('path:'.length)
  if (folder === undefined) return undefined
  const ref = parts.find((part) => !part.startsWith('path:')) ?? 'HEAD'
  if (/^-|:/.test(ref)) throw usageError(`Beside a path, give a branch, a tag or a commit, and not "${ref}".`)
  const [, host = 'github', name] = /^(?:(github|gitlab|bitbucket):)?([\w.-]+\/[\w.-]+)$/.exec(repository) ?? []
  return { url: name ? `https://${HOSTS[host]}/${name}` : repository.replace(/^git\+/, ''), ref, folder }
}

/** Clones the repository into `dir`, and resolves to the package's folder in it. */
export async function checkOut({ url, ref, folder }: GitFolder, dir: string, options: NpmOptions): Promise<string> {
  await git(['clone', '--quiet', '--no-checkout', '--filter=blob:none', '--', url, dir], options)
  await git(['-C', dir, 'checkout', '--quiet', '--force', ref, '--'], options)
  const path = join(dir, folder)
  if (existsSync(join(path, 'package.json')) && isInside(realpathSync(dir), realpathSync(path))) return path
  throw new HarnessError(`The repository has no package in the folder ${folder}.`, 'INSTALL_FAILED')
}

async function git(args: string[], { env, signal }: NpmOptions): Promise<void> {
  // It stays in the user's terminal, where ssh may ask for a passphrase.
  const child = startChild(['git', ...args], {
    env: { ...env, DSH_DATABASE_URL: undefined },
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: TIMEOUT_MS,
  })
  const stopListening = onAbort(signal, () => child.kill())
  let output = ''
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (output = tailOf(output + text, MAX_OUTPUT_CHARS)))
  const [code] = await once(child, 'close')
    .catch((error: unknown) => {
      throw errorCode(error) === 'ENOENT' ? new HarnessError('git is not on PATH.', 'INSTALL_FAILED') : error
    })
    .finally(stopListening)
  if (code !== 0) throw new HarnessError(`git could not get the repository:\n  ${output.trim()}`, 'INSTALL_FAILED')
}
