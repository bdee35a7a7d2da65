import { isAbsolute, join, relative, resolve } from 'node:path'
import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import { expandHomePath, resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import {
  isSandboxMode,
  rejectUnknownSettings,
  SANDBOX_MODES,
  type PolicySession,
  type SandboxMode,
  type SandboxPolicy,
  type SandboxPolicyResolver,
} from '@dsh-keel/dsh-sandbox'
import { realRoot } from './layout.ts'
import { DEFAULT_HIDDEN_PATHS } from './secrets.ts'
import { covers, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'

export interface SandboxPolicyConfig {
  mode: SandboxMode
  workspaceRoot?: string
  network: 'on' | 'off' | boolean
  writableRoots: string[]
  readOnlyPaths: string[]
  hiddenPaths: string[]
  readablePaths: string[]
  allowEnv: string[]
}

const strings = (): Schema<string[]> => Schema.array(Schema.string().min(1).required())

/** `ctx.sandboxPolicy`: turns the configuration and a session's log into the policy for a call. */
export class SandboxPolicyService extends Service implements SandboxPolicyResolver {
  static Config: Schema<Partial<SandboxPolicyConfig>, SandboxPolicyConfig> = Schema.object({
    mode: Schema.union(SANDBOX_MODES).default('workspace-write'),
    workspaceRoot: Schema.string(),
    network: Schema.union(['on', 'off', Schema.boolean()]).default('off'),
    writableRoots: strings(),
    readOnlyPaths: strings(),
    hiddenPaths: strings(),
    readablePaths: strings(),
    allowEnv: strings(),
  })

  readonly defaultMode: SandboxMode
  readonly workspaceRoot: string
  private readonly limits: Required<Omit<SandboxPolicy, 'mode' | 'workspaceRoot' | 'sessionId' | 'allowHosts'>>
  private readonly mirrors = new Set<(paths: readonly string[]) => string[]>()

  constructor(ctx: Context, config: SandboxPolicyConfig) {
    rejectUnknownSettings('sandbox-policy', config, SandboxPolicyService.Config)
    super(ctx, 'sandboxPolicy')
    this.defaultMode = config.mode
    this.workspaceRoot = resolve(expandHomePath(config.workspaceRoot ?? '.'))
    const locate = (path: string): string => resolve(this.workspaceRoot, expandHomePath(path))
    this.limits = {
      network: config.network === 'on' || config.network === true ? 'on' : 'off',
      // Resolved once, before any command can put a link in a root's place.
      writableRoots: config.writableRoots.map((path) => realRoot(locate(path))),
      readOnlyPaths: config.readOnlyPaths.map(locate),
      hiddenPaths: hiddenPaths(config, locate),
      allowEnv: config.allowEnv,
    }

    for (const key of ['writableRoots', 'readOnlyPaths'] as const) {
      for (const path of this.limits[key].filter((each) => !exists(each))) {
        ctx.logger.warn('%s', `${path} is in ${key} and does not exist. The entry holds for commands once it does.`)
      }
    }

    // A permission plugin logs the mode itself, together with its preset.
    ctx.on('session/created', (session) => {
      if (!ctx.get('permissionPresets') && !session.latest('sandbox/mode')) setSandboxMode(session, config.mode)
    })
  }

  resolve({
    session,
    mode,
  }: { session?: PolicySession | undefined; mode?: SandboxMode | undefined } = {}): SandboxPolicy {
    const loadedFiles = this.ctx.get('keelLaunch')?.loadedFiles() ?? []
    const readOnlyPaths = [...this.limits.readOnlyPaths, ...loadedFiles.filter((path) => isAbsolute(path))]
    const mirrored = (paths: readonly string[]): string[] => [...this.mirrors].flatMap((mirror) => mirror(paths))
    return {
      mode: checkedMode(mode ?? (session && this.overrideOf(session)) ?? this.defaultMode),
      workspaceRoot: realRoot(session?.header.cwd ?? this.workspaceRoot),
      ...(session && { sessionId: session.id }),
      ...this.limits,
      readOnlyPaths: [...readOnlyPaths, ...mirrored([...readOnlyPaths, resolveDshHome()])],
      hiddenPaths: [...this.limits.hiddenPaths, ...mirrored(this.limits.hiddenPaths)],
    }
  }

  overrideOf(session: PolicySession): SandboxMode | undefined {
    return session.latest('sandbox/mode')?.data.mode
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

function hiddenPaths(config: SandboxPolicyConfig, locate: (path: string) => string): string[] {
  const pattern = config.hiddenPaths
    .concat(config.readOnlyPaths, config.writableRoots)
    .find((path) => path.includes('*'))
  if (pattern) {
    const message = `sandbox-policy takes paths, not patterns such as "${pattern}". Name each file, or their folder.`
    throw new HarnessError(message, 'INVALID_CONFIG')
  }
  const listed = [...DEFAULT_HIDDEN_PATHS, ...config.hiddenPaths]
  const hidden = new Set(listed.map(locate))
  for (const path of new Set(config.readablePaths)) {
    if (hidden.delete(locate(path))) continue
    const message = `readablePaths of sandbox-policy takes entries off the list of hidden paths, and "${path}" is not on it.`
    throw new HarnessError(message + didYouMean(path, listed), 'INVALID_CONFIG')
  }
  return [...hidden]
}
