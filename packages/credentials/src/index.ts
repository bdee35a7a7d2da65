import { join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { deleteCredential, readCredentialsFile, writeCredential } from './credentials-file.ts'
import { readEnvFile, refuseLaunchVariables } from './env-file.ts'

// This also brings the types of `ctx.credentials` and its events to whoever imports this package.
export type { ResolvedCredential } from './service.ts'

type Environment = Record<string, string | undefined>

/** Where to look. The defaults are those of this process. */
export interface CredentialPlaces {
  env?: Environment
  cwd?: string
  home?: string
}

export interface Credential {
  readonly value: string
  /** `project-env` is `./.env`, which whoever wrote the repository controls. */
  readonly source: 'environment' | 'credentials-file' | 'project-env' | 'home-env'
  /** The file that holds it. */
  readonly path?: string
}

export interface CredentialFiles {
  credentials: string
  projectEnv: string
  homeEnv: string
}

/** What {@link loadHomeEnv} put into an environment, so that it keeps the rank of the file that it came from. */
const loaded = new WeakMap<Environment, Map<string, string>>()

function withDefaults({ env, cwd = '.', home }: CredentialPlaces): Required<CredentialPlaces> {
  // Uses the process: only for a caller that has no host, and so gives no places.
  return { cwd, env: env ?? process.env, home: resolveDshHome(home, env) }
}

/** The files that may hold keys, whether or not they exist. */
export function credentialFiles(places: CredentialPlaces = {}): CredentialFiles {
  const { cwd, home: root } = withDefaults(places)
  return { credentials: join(root, '.credentials.yaml'), projectEnv: resolve(cwd, '.env'), homeEnv: join(root, '.env') }
}

/**
 * Adds the variables of the home's `.env` to the environment, where they are unset. `./.env` is never loaded.
 * @throws HarnessError `LAUNCH_VARIABLE` if the file sets `DSH_*`, `PATH`, `NODE_OPTIONS` or the like.
 */
export async function loadHomeEnv(places: CredentialPlaces = {}): Promise<void> {
  const { env } = withDefaults(places)
  const path = credentialFiles(places).homeEnv
  const variables = await readEnvFile(path)
  refuseLaunchVariables(path, variables)
  const added = loaded.get(env) ?? new Map<string, string>()
  loaded.set(env, added)
  for (const [name, value] of variables) if (env[name] === undefined) added.set(name, (env[name] = value))
}

/** A variable of the environment itself, and not one that {@link loadHomeEnv} added to it. */
export function exportedValue(name: string, env: Environment): string | undefined {
  return !Object.hasOwn(env, name) || env[name] === loaded.get(env)?.get(name) ? undefined : env[name]
}

/** What the `credentials` service calls each source. */
export const SERVICE_SOURCES: Readonly<Record<Credential['source'], string>> = {
  environment: 'env',
  'credentials-file': 'file',
  'project-env': 'project-env',
  'home-env': 'user-env',
}

/**
 * How Keel's own features get a key: from `ctx.credentials`, which a plugin may have replaced. While the stock row is
 * idle this does what that row would. A source of a plugin's own counts as saved keys.
 */
export async function findCredential(ctx: Context, name: string): Promise<Credential | undefined> {
  const service = ctx.get('credentials')
  if (!service) return resolveCredential(name, placesOf(ctx))
  const found = await service.resolve(name)
  if (!found) return undefined
  const source = (Object.keys(SERVICE_SOURCES) as Credential['source'][]).find(
    (own) => SERVICE_SOURCES[own] === found.source,
  )
  return source ? { ...found, source } : { value: found.value, source: 'credentials-file', path: found.source }
}

/** Saves a key where {@link findCredential} looks, or removes it if `value` is undefined. Resolves to that place. */
export async function changeCredential(ctx: Context, name: string, value: string | undefined): Promise<string> {
  await ctx.get('keelLaunch')?.need('credentials')
  const [service, places] = [ctx.get('credentials'), placesOf(ctx)]
  if (service) await (value === undefined ? service.unset(name) : service.set(name, value))
  else await (value === undefined ? removeCredential(name, places) : storeCredential(name, value, places))
  const found = await findCredential(ctx, name)
  return (found?.source === 'credentials-file' && found.path) || credentialFiles(places).credentials
}

/**
 * Looks in the environment, `.credentials.yaml`, `./.env` and the home's `.env`, and stops at the first
 * value that is not blank.
 * @throws HarnessError if a file that had to be read is refused. The message never quotes a value.
 */
export async function resolveCredential(name: string, places: CredentialPlaces = {}): Promise<Credential | undefined> {
  const { env } = withDefaults(places)
  const exported = exportedValue(name, env)?.trim()
  if (exported) return { value: exported, source: 'environment' }

  const { credentials, projectEnv, homeEnv } = credentialFiles(places)
  const stored = (await readCredentialsFile(credentials)).get(name)
  if (stored) return { value: stored.trim(), source: 'credentials-file', path: credentials }

  for (const path of [projectEnv, homeEnv]) {
    const variables = await readEnvFile(path, name)
    const value = variables.get(name)?.trim()
    if (!value) continue
    // Checked only now, since a project's `.env` that has nothing for us may set whatever that project needs.
    refuseLaunchVariables(path, variables)
    return { value, source: path === homeEnv ? 'home-env' : 'project-env', path }
  }
  return undefined
}

/** Saves a key in `.credentials.yaml` with mode 0600, keeping all else in the file. Resolves to the file's path. */
export async function storeCredential(name: string, value: string, places: CredentialPlaces = {}): Promise<string> {
  const path = credentialFiles(places).credentials
  await writeCredential(path, name, value.trim())
  return path
}

/** Removes a key from `.credentials.yaml`. Resolves to the file's path, or to undefined if the key was not there. */
export async function removeCredential(name: string, places: CredentialPlaces = {}): Promise<string | undefined> {
  const path = credentialFiles(places).credentials
  return (await deleteCredential(path, name)) ? path : undefined
}
