// What Keel knows of upstream's rows and services, so that files written for upstream work or are told why not.

const words = (text: string): string[] => text.trim().split(/\s+/)

/** Other ids by which a patch may call a row. */
export const ID_ALIASES: ReadonlyMap<string, string> = new Map([
  ['bash-sandbox', 'bash'],
  ['bash', 'bash-sandbox'],
])

/** Upstream's plumbing, whose job is part of another plugin here. A row that names one is skipped. */
export const BUILT_IN_MODULES: ReadonlySet<string> = new Set([
  '@deepseek-ai/cordis-plugin-logger-console',
  ...words(`
    shell-env jobs-local fs-observation-policy tool-call-timeout-policy spill-local spill-policy
    session-checkpoint-policy command-compact compaction-tool-result-pruner repeat-tool-reminder
    subagent-spawn-in-process subagent-fork-in-process headless/startup
  `).map((name) => `@deepseek-ai/dsh-${name}`),
])

const UPSTREAM_ONLY_ROWS = new Set(
  words(`
    hmr typert-gateway session-title-llm jobs llm-pi-ai session-telemetry-otel pwsh-sandbox shell-env tool-pwsh
    fs-observation-policy skill-badge command-feedback command-goal command-compact subagent-spawn-in-process
    subagent-fork-in-process tool-subagent-control tool-subagent-list-agents tool-subagent-fork tool-subagent-report
    workflow-worker-thread tool-workflow timeout-policy spill-local spill-policy session-checkpoint-policy
    tool-result-pruner tool-ralph tool-str-replace-editor repeat-tool-reminder web-search-deepseek headless-startup
    message-feedback session-log-download session-projection-cache session-reference file-reference-local
    session-stats directory-picker plugin-inventory api-gateway cordis-host-runner web-startup web-runtime client-hmr
    modules connection api-remotes client-runtime cordis-client-runner
  `),
)

/** Rows and settings of upstream's browser interface. */
export function isUpstreamBrowserRow(id: string): boolean {
  return id.startsWith('ui-') || id === 'locale'
}

export function isUpstreamOnlyRow(id: string): boolean {
  return UPSTREAM_ONLY_ROWS.has(id) || isUpstreamBrowserRow(id)
}

/** Services that community plugins inject and that no module of Keel provides. */
export const UPSTREAM_ONLY_SERVICES: ReadonlySet<string> = new Set(
  words(`
    shellEnv spillStore launchEnvironment workflowEngine invariants
  `),
)

/** Names that services had in upstream's earliest releases. A plugin may wait for both, and use whichever comes. */
export const RENAMED_SERVICES: ReadonlyMap<string, string> = new Map([['httpServer', 'webServer']])
