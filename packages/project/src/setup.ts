// One project's set-up files, read into what Keel does about them.
import { resolve } from 'node:path'
import type { Rule, RuleAction } from '@dsh-keel/dsh-approval/rule'
import { count, isInside, type Places } from '@dsh-keel/dsh-common'
import { expandTilde, inMainCheckout } from '@dsh-keel/dsh-common/home-paths'
import { realPath, type Grant } from '@dsh-keel/dsh-sandbox'
import { translateRule } from './claude-rules.ts'
import { PatternExpander } from './expand.ts'
import { findMainPermissions, type SetupFile } from './layout.ts'
import { readPermissions } from './read.ts'
import { guardedAmong } from './trust.ts'

/** One line of what `dsh doctor` shows. */
export interface Finding {
  readonly path: string
  readonly state: 'used' | 'skipped'
  readonly note: string
}

export interface Setup {
  readonly rules: Record<RuleAction, Rule[]>
  readonly hiddenPaths: string[]
  readonly readOnlyPaths: string[]
  /** What the trusted allow rules give each session. */
  readonly grants: Grant[]
  /** The trusted `.mcp.json` files. */
  readonly servers: SetupFile[]
  readonly findings: Finding[]
  readonly warnings: string[]
}

export interface TrustOptions {
  /** `--trust-project`: what the project has when the run starts counts as trusted. */
  readonly trust?: boolean
  /** `--safe`: nothing is trusted. */
  readonly safe?: boolean
}

const WHY_LEFT_OUT = {
  new: 'you have not trusted it',
  changed: 'it has changed since you last answered',
  declined: 'you chose not to trust it',
}

/** @param trustedForRun The digests of what `trust` has covered so far in this run. It is added to. */
export function readSetup(
  files: readonly SetupFile[],
  places: Places,
  { trust, safe }: TrustOptions,
  trustedForRun: Set<string> = new Set(),
): Setup {
  const setup: Setup = {
    rules: { deny: [], ask: [], allow: [] },
    hiddenPaths: [],
    readOnlyPaths: [],
    grants: [],
    servers: [],
    findings: [],
    warnings: [],
  }
  const trusted = new Set<SetupFile>()
  for (const { file, code, digest, state } of guardedAmong(files, places.home)) {
    // A server's own source stays writable, since it may be what the project is. Changing it asks for trust again.
    setup.readOnlyPaths.push(...code.filter((path) => isInside(resolve(file.folder, '.dsh'), path)))
    const what = file.kind === 'permissions' ? 'its allow rules and folders' : file.kind
    if (trust) trustedForRun.add(digest)
    if (!safe && (trustedForRun.has(digest) || state === 'trusted')) {
      trusted.add(file)
      setup.findings.push({ path: file.path, state: 'used', note: `${what}, trusted` })
      continue
    }
    const why = safe || state === 'trusted' ? '--safe is given' : WHY_LEFT_OUT[state]
    setup.findings.push({ path: file.path, state: 'skipped', note: `${what}: ${why}` })
    const subject = file.kind === 'permissions' ? `What ${file.path} allows` : file.path
    setup.warnings.push(
      `${subject} is left out, because ${why}.${safe ? '' : ' See `dsh trust`, or pass --trust-project.'}`,
    )
  }

  const expander = new PatternExpander()
  for (const file of files) {
    setup.readOnlyPaths.push(file.path)
    if (file.kind === 'servers' && trusted.has(file)) setup.servers.push(file)
    if (file.kind === 'permissions') addPermissions(setup, file, { ...places, isTrusted: trusted.has(file), expander })
  }
  for (const file of findMainPermissions(places)) addMainLimits(setup, file, { ...places, expander })
  if (expander.isIncomplete) {
    setup.warnings.push(
      'A deny rule searches more than 50,000 folders, so commands may reach files that it names. Give it a narrower path.',
    )
  }
  return setup
}

/** Holds a worktree to the deny and ask rules of its main checkout, whose denied files are only a few folders up. */
function addMainLimits(
  setup: Setup,
  { path, folder }: SetupFile,
  { userHome, expander }: { userHome: string; expander: PatternExpander },
): void {
  const permissions = readPermissions(path)
  for (const action of ['deny', 'ask'] as const) {
    for (const entry of permissions[action]) {
      for (const base of [folder, inMainCheckout(folder)]) {
        const { rules = [], hidden, readOnly } = translateRule(entry, action, { folder: base, userHome }) ?? {}
        const pattern = hidden ?? readOnly
        const paths = pattern ? expander.expand(pattern, base) : []
        // The worktree lies in the main checkout's `.dsh`, so a rule about that folder would lock all of it.
        if (base !== folder && paths.some((each) => isInside(each, folder))) continue
        setup.rules[action].push(...rules)
        if (action === 'deny' && hidden) setup.hiddenPaths.push(...paths)
        if (action === 'deny' && readOnly) setup.readOnlyPaths.push(...paths)
      }
    }
  }
  const kept = permissions.deny.length + permissions.ask.length
  if (kept > 0)
    setup.findings.push({ path, state: 'used', note: `${count(kept, 'deny or ask rule')} of the main checkout` })
}

function addPermissions(
  setup: Setup,
  { path, folder }: SetupFile,
  { userHome, isTrusted, expander }: { userHome: string; isTrusted: boolean; expander: PatternExpander },
): void {
  const permissions = readPermissions(path)
  const skip = (note: string): void => void setup.findings.push({ path, state: 'skipped', note })
  let kept = 0
  for (const action of ['deny', 'ask', ...(isTrusted ? ['allow' as const] : [])] as const) {
    for (const entry of permissions[action]) {
      const { rules, hidden, readOnly, host } = translateRule(entry, action, { folder, userHome }) ?? {}
      if (!rules) {
        skip(`${action} ${entry}: Keel has no such tool, or cannot read the rule`)
        if (action !== 'allow') setup.warnings.push(`${path}: the ${action} rule "${entry}" matches nothing in Keel.`)
        continue
      }
      setup.rules[action].push(...rules)
      if (action !== 'allow') kept++
      if (action === 'allow' && host) setup.grants.push({ kind: 'host', value: host })
      if (action === 'deny' && hidden) setup.hiddenPaths.push(...expander.expand(hidden, folder))
      if (action === 'deny' && readOnly) setup.readOnlyPaths.push(...expander.expand(readOnly, folder))
    }
  }
  for (const dir of isTrusted ? permissions.additionalDirectories : []) {
    const given = resolve(folder, expandTilde(dir, userHome))
    // A command could put a link there, and so turn the trusted entry into any folder.
    if (isInside(folder, given)) skip(`the folder ${dir}: it is part of the project already`)
    else setup.grants.push({ kind: 'folder', value: realPath(given) })
  }
  if (kept > 0) setup.findings.push({ path, state: 'used', note: count(kept, 'deny or ask rule') })
  for (const key of permissions.unused.filter((each) => /^permissions?$|(?:^|\.)den(?:y|ied)$/i.test(each))) {
    setup.warnings.push(`${path}: "${key}" denies nothing. Write the rules under "deny" in "permissions".`)
  }
  if (permissions.unused.length > 0) skip(`Keel does not use ${permissions.unused.join(', ')}`)
}
