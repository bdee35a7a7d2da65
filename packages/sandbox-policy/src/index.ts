import { basename, isAbsolute, join, relative, resolve } from 'node:path'
import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { didYouMean, HarnessError, peek, placesOf, rejectUnknownSettings } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type {} from '@dsh-keel/dsh-llm'
import {
  isSandboxMode,
  SANDBOX_MODES,
  type PolicySession,
  type SandboxMode,
  type SandboxPolicy,
  type SandboxPolicyResolver,
} from '@dsh-keel/dsh-sandbox'
import { covers, exists, isFolder, realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import { HOST_STATE, HostState } from './host-state.ts'
import { isMixedName, usersMixedFiles } from './secrets/mixed-files.ts'
import { CREDENTIAL_STORES, PROVIDER_KEYS } from './secrets/stores.ts'

export interface SandboxPolicyConfig {
  /** What commands and file tools may write. */
  mode: SandboxMode
  /** The workspace of a call whose session has no folder. */
  workspaceRoot?: string
  /** `on` lets commands use the whole network. */
  network: 'on' | 'off' | boolean
  /** More folders that commands may write in. */
  writableRoots: string[]
  /** What `--add-dir` sets, so that the flag adds to `writableRoots` rather than replacing it. */
  addDirs: string[]
  /** Paths to protect inside a writable folder. */
  readOnlyPaths: string[]
  /** Paths to hide, besides the usual credential stores. */
  hiddenPaths: string[]
  /** Credential stores and settings files to show whole, such as `~/.npmrc`. */
  readablePaths: string[]
  /** More variables that commands inherit. `*` matches any text, but never a provider's key. */
  allowEnv: string[]
  /** Hosts that commands may reach without a question. */
  allowHosts: string[]
}

type ConfiguredPaths = Record<'hidden' | 'readOnly' | 'writable', readonly string[]>
type Restriction = Parameters<NonNullable<SandboxPolicyResolver['restrict']>>[0]

const strings = (): Schema<string[]> => Schema.array(Schema.string().min(1).required())

/** `ctx.sandboxPolicy`: turns the configuration and a session's log into the policy for a call. */
export class SandboxPolicyService extends Service implements SandboxPolicyResolver {
  static Config: Schema<Partial<SandboxPolicyConfig>, SandboxPolicyConfig> = Schema.object({
    mode: Schema.union(SANDBOX_MODES).default('workspace-write'),
    workspaceRoot: Schema.string(),
    network: Schema.union(['on', 'off', Schema.boolean()]).default('off'),
    writableRoots: strings(),
    addDirs: strings(),
    readOnlyPaths: strings(),
    hiddenPaths: strings(),
    readablePaths: strings(),
    allowEnv: strings(),
    allowHosts: strings(),
  })

  readonly defaultMode: SandboxMode
  readonly workspaceRoot: string
  private readonly settings: SandboxPolicyConfig
  private readonly host: HostState
  private readonly pathsByRoot = new Map<string, ConfiguredPaths>()
  private readonly mirrors = new Set<(paths: readonly string[]) => string[]>()
  private readonly restrictions = new Set<Restriction>()
  private readonly readOnlyHolds = new Map<(sessionId: string) => boolean, string | undefined>()

  constructor(ctx: Context, config: SandboxPolicyConfig) {
    rejectUnknownSettings('sandbox-policy', config, SandboxPolicyService.Config)
    super(ctx, 'sandboxPolicy')
    const { cwd, userHome } = placesOf(ctx)
    this.settings = config
    this.defaultMode = config.mode
    this.workspaceRoot = resolve(cwd, expandTilde(config.workspaceRoot ?? '.', userHome))
    this.host = new HostState({
      places: () => placesOf(ctx),
      keyNames: () => [
        ...PROVIDER_KEYS,
        ...(peek(ctx, 'llm')?.listProviders() ?? []).flatMap((each) => each.apiKeyEnv ?? each.optionalKeyEnv ?? []),
      ],
      loadedFiles: () => {
        const files = (peek(ctx, 'keelLaunch')?.loadedFiles() ?? []).filter((path) => isAbsolute(path))
        return [...files, ...this.mirrored(files)]
      },
      readablePaths: (root) => this.locate(config.readablePaths, root),
      warn: (message) => ctx.logger.warn('%s', message),
    })
    ctx.effect(() => () => this.host.close(), 'sandbox layouts')
    this.checkPaths()
    // Cordis calls a service's methods on a proxy, which makes each use of `this` slow. These run in every step.
    this.resolve = this.resolve.bind(this)
    this.overrideOf = this.overrideOf.bind(this)

    // A permission plugin logs the mode itself, together with its preset.
    ctx.on('session/created', (session) => {
      if (!ctx.get('permissionPresets') && !session.latest('sandbox/mode')) setSandboxMode(session, config.mode)
    })
  }

  resolve({
    session,
    mode,
  }: { session?: PolicySession | undefined; mode?: SandboxMode | undefined } = {}): SandboxPolicy {
    const { settings, host } = this
    const workspaceRoot = host.realRoot(session?.header.cwd ?? this.workspaceRoot)
    const subject = { workspaceRoot, ...(session && { sessionId: session.id }) }
    const grants = peek(this.ctx, 'keelGrants')
    const configured = this.configuredPaths(workspaceRoot)
    const [hidden, readOnly] = [[...configured.hidden], [...configured.readOnly]]
    for (const restriction of this.restrictions) {
      const { hiddenPaths = [], readOnlyPaths = [] } = restriction(workspaceRoot)
      hidden.push(...hiddenPaths)
      readOnly.push(...readOnlyPaths)
    }
    // A grant holds a real path. If a link has taken its place since, it grants nothing.
    const granted = (grants?.values(subject, 'folder') ?? []).filter((path) => realPath(path) === path)
    const holdAdvice = session && [...this.readOnlyHolds].find(([applies]) => applies(session.id))?.[1]
    const policy = {
      mode: checkedMode(mode ?? (session && this.overrideOf(session)) ?? this.defaultMode),
      ...(holdAdvice && { holdAdvice }),
      ...subject,
      network: settings.network === 'on' || settings.network === true ? ('on' as const) : ('off' as const),
      allowHosts: settings.allowHosts,
      allowEnv: [...settings.allowEnv, ...(grants?.values(subject, 'variable') ?? [])],
      writableRoots: [...new Set([...configured.writable, ...granted])],
      readOnlyPaths: [...readOnly, ...this.mirrored([...readOnly, host.facts.places().home])],
      hiddenPaths: [...hidden, ...this.mirrored(hidden)],
      [HOST_STATE]: host,
    }
    return policy
  }

  overrideOf(session: PolicySession): SandboxMode | undefined {
    for (const applies of this.readOnlyHolds.keys()) if (applies(session.id)) return 'read-only'
    return session.latest('sandbox/mode')?.data.mode
  }

  holdReadOnly(applies: (sessionId: string) => boolean, advice?: string): () => void {
    this.readOnlyHolds.set(applies, advice)
    return () => void this.readOnlyHolds.delete(applies)
  }

  mirror(original: string, copy: string): () => void {
    const root = realPath(original)
    const mirror = (paths: readonly string[]): string[] =>
      paths
        .map((path) => realPath(path))
        .filter((path) => path !== root && covers(root, path))
        .map((path) => join(copy, relative(root, path)))
    this.mirrors.add(mirror)
    return () => void this.mirrors.delete(mirror)
  }

  restrict(restriction: Restriction): () => void {
    this.restrictions.add(restriction)
    return () => void this.restrictions.delete(restriction)
  }

  /** The paths of the config, as they apply to a session in `root`. They are needed at every step, so they are kept. */
  private configuredPaths(root: string): ConfiguredPaths {
    const known = this.pathsByRoot.get(root)
    if (known) return known
    const { readablePaths, hiddenPaths, readOnlyPaths, writableRoots, addDirs } = this.settings
    // A session may be resumed from another folder. A relative path that protects something then holds in both.
    const roots = [...new Set([this.workspaceRoot, root])]
    const inBoth = (paths: readonly string[]): string[] => [
      ...new Set(roots.flatMap((each) => this.locate(paths, each))),
    ]
    const readable = inBoth(readablePaths)
    const paths = {
      hidden: inBoth([...CREDENTIAL_STORES, ...hiddenPaths]).filter((path) => !readable.includes(path)),
      readOnly: inBoth(readOnlyPaths),
      writable: this.locate([...writableRoots, ...addDirs], root).map((path) => this.host.realRoot(path)),
    }
    this.pathsByRoot.set(root, paths)
    return paths
  }

  private mirrored(paths: readonly string[]): string[] {
    return [...this.mirrors].flatMap((mirror) => mirror(paths))
  }

  private locate(paths: readonly string[], root: string): string[] {
    const { userHome } = this.host.facts.places()
    return paths.map((path) => resolve(root, expandTilde(path, userHome)))
  }

  /** Stops the load on an entry that can have no effect, and warns of one that has none yet. */
  private checkPaths(): void {
    const { hiddenPaths, readOnlyPaths, writableRoots, addDirs, readablePaths } = this.settings
    const locate = (paths: readonly string[]): string[] => this.locate(paths, this.workspaceRoot)
    const pattern = [...hiddenPaths, ...readOnlyPaths, ...writableRoots].find((path) => path.includes('*'))
    if (pattern) {
      const message = `sandbox-policy takes paths, not patterns such as "${pattern}". Name each file, or their folder.`
      throw new HarnessError(message, 'INVALID_CONFIG')
    }
    for (const path of readablePaths) {
      const listed = [
        ...CREDENTIAL_STORES,
        ...hiddenPaths,
        ...usersMixedFiles(this.host.facts.places()).map((file) => file.path),
      ]
      if (isMixedName(basename(path)) || locate(listed).includes(locate([path])[0]!)) continue
      const message = `readablePaths of sandbox-policy takes entries off the list of hidden paths, and "${path}" is not on it.`
      throw new HarnessError(message + didYouMean(path, listed), 'INVALID_CONFIG')
    }
    const notFolder = locate(addDirs).find((path) => !isFolder(this.host.realRoot(path)))
    if (notFolder)
      throw new HarnessError(`--add-dir takes a folder that exists, and ${notFolder} is not one.`, 'INVALID_CONFIG')
    // Resolved now, before any command can put a link in a root's place.
    for (const path of locate(writableRoots).map((each) => this.host.realRoot(each))) {
      if (!exists(path))
        this.host.facts.warn(
          `${path} is in writableRoots and does not exist. The entry holds for commands once it does.`,
        )
    }
    for (const path of locate(readOnlyPaths).filter((each) => !exists(each))) {
      this.host.facts.warn(`${path} is in readOnlyPaths and does not exist.`)
    }
  }
}

export default SandboxPolicyService
export { SANDBOX_MODES }

/** The last mode in a log. */
export function effectiveSandboxMode(events: readonly SessionEvent[]): SandboxMode | undefined {
  return events.findLast((event) => event.type === 'sandbox/mode')?.data.mode
}

/** Changes a session's mode from its next call on. The log keeps the change across a resume. */
export function setSandboxMode(session: Session, mode: SandboxMode): void {
  session.append('sandbox/mode', { mode: checkedMode(mode) })
}

function checkedMode(mode: string): SandboxMode {
  if (isSandboxMode(mode)) return mode
  const message = `"${mode}" is not a sandbox mode. Use one of: ${SANDBOX_MODES.join(', ')}.`
  throw new HarnessError(message, 'INVALID_SANDBOX_MODE')
}
