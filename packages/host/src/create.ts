import type { Plugin } from '@deepseek-ai/cordis'
import { hostFlags, type HostFlags } from '@dsh-keel/dsh-command-line'
import { didYouMean, onAbort, usageError } from '@dsh-keel/dsh-common'
import { loadHomeEnv } from '@dsh-keel/dsh-credentials'
import { BootError, type Installation } from '@dsh-keel/dsh-loader'
import { HostBuilder } from './builder.ts'
import type { Host } from './host.ts'
import { resolvePlaces, type PlaceOptions } from './places.ts'
import { Reporter } from './reporter.ts'

/** A plugin, or a module that holds one. `object` admits those that were typed against another copy of Cordis. */
export type PluginModule = Plugin.Object | Plugin.Function | object

/** The flags that only make sense on a command line. */
const NOT_OPTIONS = ['help', 'version', 'watch', 'worktree', 'dumpConfig', 'dumpDefaultConfig'] as const

/** Most options are the flags of `dsh`, in camel case: `profile`, `patches`, `model`, `permission`, `maxSteps`... */
export interface HostOptions extends PlaceOptions, Omit<HostFlags, (typeof NOT_OPTIONS)[number]> {
  /** Plugins to mount after the profile's, each alone or with its config. */
  readonly plugins?: readonly (PluginModule | readonly [plugin: PluginModule, config: unknown])[]
  /** Ends the boot, or closes the host. */
  readonly signal?: AbortSignal
  /** Gets each warning and error that `dsh` would print. By default they go to stderr. */
  onLog?(message: string): void
}

/**
 * Boots a profile without its front end. It installs no process handler, and changes neither the process's folder nor
 * its environment.
 * @throws BootError with the message that `dsh` would print.
 */
export async function createHost(installation: Installation, options: HostOptions = {}): Promise<Host> {
  const { cwd, home, env, plugins = [], signal, onLog, ...flags } = options
  checkFlags(flags)
  signal?.throwIfAborted()
  const places = resolvePlaces({ cwd, home, env })
  await loadHomeEnv(places)
  const reporter = new Reporter(onLog)
  reporter.verbose = flags.verbose === true

  const builder = new HostBuilder(installation, places, flags, { reporter, signal })
  const madeRows = plugins.map((entry, at) => {
    const [module, config] = (Array.isArray(entry) ? entry : [entry]) as [PluginModule, unknown?]
    const [row] = builder.makeRows([{ name: `plugins[${at}]`, config }], 'createHost')
    return { ...row!, exports: typeof module === 'function' ? { default: module } : module }
  })
  const host = await builder
    .boot({ madeRows })
    .catch((error) => Promise.reject(signal?.aborted ? signal.reason : error))
  onAbort(host.signal, () => void host.close())
  if (!host.signal.aborted) return host
  // Some mistakes, such as an unknown permission preset, show only once every plugin has loaded.
  await host.close()
  signal?.throwIfAborted()
  throw new BootError([{ severity: 'error', message: reporter.lastError ?? 'A plugin ended the host as it started.' }])
}

/** A misspelt limit or permission must not be ignored, and JavaScript callers have no compiler to catch one. */
function checkFlags(flags: Record<string, unknown>): void {
  const known = new Map(hostFlags().filter(([key]) => !(NOT_OPTIONS as readonly string[]).includes(key)))
  for (const [key, value] of Object.entries(flags)) {
    const flag = known.get(key as keyof HostFlags)
    if (!flag) {
      const hint = didYouMean(key, [...known.keys(), 'cwd', 'home', 'env', 'plugins', 'tools', 'signal', 'onLog'])
      throw usageError(`createHost has no option "${key}".${hint}`)
    }
    const type = flag.number ? 'number' : flag.value ? 'string' : 'boolean'
    const isList = flag.repeat === 'all'
    const fits = isList ? Array.isArray(value) && value.every((item) => typeof item === type) : typeof value === type
    if (value !== undefined && !fits)
      throw usageError(`The option "${key}" of createHost must be ${isList ? `a list of ${type}s` : `a ${type}`}.`)
  }
}
