import { copyFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { errorMessage } from '@dsh-keel/dsh-common'
import type { Installation } from '@dsh-keel/dsh-loader'
import { createProject, npmInstall, type NpmOptions } from './npm.ts'

/**
 * What upstream publishes as `@deepseek-ai/dsh-*`. npm overrides packages only by their exact names, so one that is
 * not listed here costs another run of npm to find.
 */
const UPSTREAM_SUFFIXES = `
  agent agent-default-model agent-instructions agent-loop agent-presets agent-spine-demo agent-tool-presentation anonymous-user-id
  api-gateway api-remotes app-boot atomic-write attachment attachment-local base bash-local bash-sandbox brand
  client-connection client-hmr client-locale client-modules client-runtime client-ui-agent-preset
  client-ui-attachment client-ui-brand-official client-ui-commands client-ui-conversation client-ui-cordis
  client-ui-deliverables client-ui-directory-picker-browse client-ui-directory-picker-native client-ui-goal
  client-ui-input-trigger client-ui-jobs client-ui-layout client-ui-message-feedback client-ui-model-selection
  client-ui-permission-presets client-ui-plan client-ui-reference client-ui-renderer client-ui-settings
  client-ui-settings-general client-ui-settings-models client-ui-settings-plugin-inventory client-ui-settings-plugins
  client-ui-sidebar client-ui-skill client-ui-subagent client-ui-theme client-ui-tool client-ui-trajectory
  client-ui-user-questions client-ui-workflow-run client-ui-workspace cmdline code-runtime code-runtime-worker-thread
  command-compact command-feedback command-goal commands compaction compaction-basic compaction-tool-result-pruner
  cordis-client-runner cordis-host-runner credentials credentials-local experimental-auto-review file-reference
  file-reference-local fs fs-local fs-observation-policy fs-sandbox goal goal-round-driver headless home-paths
  host-apiproxy host-directory-picker host-directory-picker-auto host-directory-picker-browse
  host-directory-picker-native host-frontend-static host-plugin-inventory host-webserver invariants jobs jobs-local
  launch-environment llm llm-deepseek llm-pi-ai llm-retry mcp-client message-feedback native-command output-retention
  permission-presets persona plan-mode pwsh-local pwsh-sandbox repeat-tool-reminder sandbox sandbox-local
  sandbox-policy sandbox-windows-acl schedule scope session session-checkpoint-policy session-log-export
  session-persistence session-persistence-jsonl session-projection session-projection-cache session-query
  session-query-sqlite session-reference session-stats session-telemetry session-telemetry-otel session-title
  session-title-first-prompt-llm session-title-llm settings settings-file shell shell-env skill skill-badge
  skill-filesystem spill spill-local spill-policy storage storage-domain storage-json subagent
  subagent-fork-in-process subagent-in-process-driver subagent-spawn-in-process subprocess subprocess-local
  system-prompt terminal terminal-bash time-context timeout tmux-context token-meter tool-ask-user tool-bash
  tool-bash-persistent tool-call-timeout-policy tool-cordis tool-fs tool-fs-search tool-goal tool-jobs tool-pwsh
  tool-pwsh-persistent tool-ralph tool-skill tool-str-replace-editor tool-subagent tool-subagent-control
  tool-subagent-report tool-todo tool-web tool-workflow tools typert-loader typert-protocol typert-registry
  user-approval user-questions web web-app web-frontend web-search-deepseek workflow workflow-worker-thread workspace
`

/** Packages that are never installed for a plugin: the running `dsh` provides them, or they are upstream's own. */
export const hostPackages = (installation: Installation): Set<string> =>
  new Set([
    '@deepseek-ai/dsh',
    ...UPSTREAM_SUFFIXES.trim()
      .split(/\s+/)
      .map((suffix) => `@deepseek-ai/dsh-${suffix}`),
    ...Object.keys(installation.files).flatMap((name) => /^@(?:deepseek-ai|dsh-keel)\/[^/]+/.exec(name)?.[0] ?? []),
  ])

/** Only upstream can publish such a name to the registry. A community plugin that has one comes from git or a file. */
export function isUpstreamName(name: string): boolean {
  return /^@deepseek-ai\/dsh(?:$|[-@])/.test(name)
}

/** Works out the dependencies without downloading them, until upstream's are all known, and then installs the rest. */
export async function installWithoutUpstream(project: string, spec: string, options: NpmOptions): Promise<void> {
  for (let known = -1; known < options.hostPackages.size;) {
    known = options.hostPackages.size
    for (const name of await upstreamDependenciesOf(spec, project, options)) options.hostPackages.add(name)
  }
  createProject(project, options)
  await npmInstall(project, [spec], options)
}

interface LockedPackage {
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
  bundleDependencies?: string[]
}

async function upstreamDependenciesOf(spec: string, project: string, options: NpmOptions): Promise<string[]> {
  const dir = mkdtempSync(`${project}-plan-`)
  createProject(dir, options)
  if (existsSync(join(project, '.npmrc'))) copyFileSync(join(project, '.npmrc'), join(dir, '.npmrc'))
  try {
    await npmInstall(dir, [spec], { ...options, allowScripts: false }, ['--package-lock', '--package-lock-only'])
  } catch (error) {
    // Upstream has not published every package that plugins name.
    const [missing] = /@deepseek-ai\/dsh-[\w.-]+(?=@)/.exec(errorMessage(error)) ?? []
    if (missing && !options.hostPackages.has(missing)) return [missing]
    throw error
  }
  const lock: { packages: Record<string, LockedPackage> } = JSON.parse(
    readFileSync(join(dir, 'package-lock.json'), 'utf8'),
  )
  return Object.values(lock.packages).flatMap(({ dependencies, optionalDependencies, bundleDependencies = [] }) =>
    Object.entries({ ...dependencies, ...optionalDependencies })
      .filter(([name, range]) => !bundleDependencies.includes(name) && isUpstreamName(registryNameOf(name, range)))
      .map(([name]) => name),
  )
}

/** The package that a dependency takes from the registry. It is empty for a URL, a path or a git repository. */
function registryNameOf(name: string, range: string): string {
  return range.startsWith('npm:') ? range.slice('npm:'.length) : /[:/]/.test(range) ? '' : name
}
