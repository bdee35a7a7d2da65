// The one table from upstream's module names to Keel's.
import { nearestName } from '@dsh-keel/dsh-common'

const UPSTREAM = '@deepseek-ai/dsh-'
const KEEL = '@dsh-keel/dsh-'

/** Upstream packages that have another name here, most of them a subpath of a larger package. */
const RENAMED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'agent-default-model': 'agent/default-model',
    'agent-instructions': 'skill/instructions',
    'agent-loop': 'agent/loop',
    'agent-presets': 'subagent/presets',
    'anonymous-user-id': 'common/anonymous-user-id',
    'atomic-write': 'common/atomic-write',
    'attachment-local': 'attachment/local',
    'code-runtime': 'code-mode',
    'code-runtime-worker-thread': 'code-mode',
    'command-goal': 'goal/command',
    compaction: 'compaction/engine',
    'compaction-basic': 'compaction',
    credentials: 'credentials/service',
    'credentials-local': 'credentials/local',
    'experimental-auto-review': 'auto-review',
    'fs-local': 'fs/local',
    'fs-sandbox': 'fs/local',
    'goal-round-driver': 'goal/rounds',
    'home-paths': 'common/home-paths',
    'host-webserver': 'web/server',
    'jobs-local': 'jobs',
    'launch-environment': 'credentials/launch-environment',
    'llm-pi-ai': 'llm-http/pi-ai',
    'llm-retry': 'agent/retry',
    'permission-presets': 'approval/permission',
    'session-persistence': 'session/persistence',
    'session-projection': 'session-services/projections',
    'session-query': 'session-services/query',
    'session-query-sqlite': 'session-services/query',
    'session-title': 'session-services/title',
    'settings-file': 'settings/file',
    shell: 'sandbox/shell',
    'skill-filesystem': 'skill/filesystem',
    'storage-domain': 'storage/domain',
    'storage-json': 'storage/json',
    subagent: 'subagent/runtime',
    'subprocess-local': 'subprocess',
    timeout: 'common/timeout',
    'token-meter': 'compaction/token-meter',
    'tool-ask-user': 'approval/tool-ask-user',
    'tool-fs-search': 'tool-fs/search',
    'tool-goal': 'goal/tools',
    'tool-jobs': 'tool-bash/jobs',
    'tool-lsp': 'lsp/tools',
    'tool-skill': 'skill/tool',
    'tool-subagent': 'subagent',
    'tool-terminal': 'terminals/tools',
    'tool-web': 'web-access/tools',
    'typert-loader': 'typert/loader',
    'typert-protocol': 'typert/protocol',
    'typert-registry': 'typert',
    'user-approval': 'approval',
    'user-questions': 'approval/questions',
    web: 'web-access',
    'web-app': 'web',
    workspace: 'session-services/workspaces',
  }),
)

/** Upstream packages that share a name with one of Keel's but do another job. */
const FALSE_FRIENDS: ReadonlySet<string> = new Set(['terminal'])

/** Upstream's entry points for parts of a package, whose exports are all in the main one here. */
const PARTIAL_ENTRIES: ReadonlySet<string> = new Set(['brand', 'message', 'presentation', 'surface', 'types'])

export function isInstallationScope(specifier: string): boolean {
  return /^@(?:deepseek-ai|dsh-keel)\//.test(specifier)
}

/** Keel's name for a module. The result need not exist: look it up in the installation. */
export function canonicalName(specifier: string): string {
  if (specifier === '@deepseek-ai/dsh/package.json') return '@dsh-keel/dsh/package.json'
  // The manual of 0.1.0-rc.8 shows this name.
  if (specifier === `${KEEL}common/credentials`) return `${KEEL}credentials`
  if (!specifier.startsWith(UPSTREAM)) return specifier
  const [name = '', ...subpath] = specifier.slice(UPSTREAM.length).split('/')
  if (FALSE_FRIENDS.has(name)) return specifier
  const target = RENAMED.get(name) ?? name
  if (PARTIAL_ENTRIES.has(subpath.join('/'))) return KEEL + target
  const wantsManifest = subpath.join('/') === 'package.json'
  return KEEL + [wantsManifest ? target.split('/')[0] : target, ...subpath].join('/')
}

/** Whether a name, upstream's or Keel's, is that of one of the installation's modules. */
export function isInstalledModule(name: string, { files }: { files: Readonly<Record<string, string>> }): boolean {
  return Object.hasOwn(files, canonicalName(name))
}

/** The name, in the same scope, that `specifier` most likely misspells and that reaches one of `modules`. */
export function nearestModule(specifier: string, modules: readonly string[]): string | undefined {
  // The prefix is left out of the comparison, or every short name would seem near every other.
  const prefix = /^@[^/]+\/(?:dsh-)?/.exec(specifier)?.[0] ?? ''
  const suffixes = [...modules.map((name) => name.replace(/^@[^/]+\/(?:dsh-)?/, '')), ...RENAMED.keys()]
  const valid = suffixes.filter((suffix) => modules.includes(canonicalName(prefix + suffix)))
  const nearest = nearestName(specifier.slice(prefix.length), valid)
  return nearest && prefix + nearest
}

/** The module that provides each stock service, for telling a pending plugin what to add. */
export const PROVIDERS: ReadonlyMap<string, string> = new Map([
  ['timer', '@deepseek-ai/cordis-plugin-timer'],
  ['keelBudget', `${KEEL}budget`],
  ['terminals', `${KEEL}terminals`],
  ...Object.entries({
    agentDefaultModel: 'agent-default-model',
    agentPresets: 'agent-presets',
    agents: 'agent',
    apiProxy: 'host-webserver',
    approval: 'user-approval',
    attachments: 'attachment-local',
    codeRuntime: 'code-runtime',
    commands: 'commands',
    compaction: 'compaction-basic',
    connection: 'host-webserver',
    credentials: 'credentials-local',
    fs: 'fs-sandbox',
    goals: 'goal',
    jobs: 'tool-jobs',
    llm: 'llm',
    lsp: 'lsp',
    permissionPresets: 'permission-presets',
    sandbox: 'sandbox-local',
    sandboxPolicy: 'sandbox-policy',
    sessionPersistence: 'session-persistence-jsonl',
    sessionProjections: 'session-projection',
    sessionQuery: 'session-query',
    sessionTitle: 'session-title',
    sessions: 'session',
    settings: 'settings-file',
    shell: 'bash-sandbox',
    skills: 'skill',
    storage: 'storage',
    storageDomain: 'storage-domain',
    subagents: 'subagent',
    subprocess: 'subprocess-local',
    systemPrompt: 'system-prompt',
    tokenMeter: 'token-meter',
    tools: 'tools',
    typert: 'typert-registry',
    userQuestions: 'user-questions',
    web: 'web',
    webRuntime: 'host-webserver',
    webServer: 'host-webserver',
    workspaceRegistry: 'workspace',
  }).map(([service, name]): [string, string] => [service, UPSTREAM + name]),
])
