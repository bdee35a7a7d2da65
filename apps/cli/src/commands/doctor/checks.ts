// What can be wrong with a tree that boots. None of it stops a boot, so each finding is a warning.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent/default-model'
import { didYouMean, errorMessage } from '@dsh-keel/dsh-common'
import { findCredential } from '@dsh-keel/dsh-credentials'
import type {} from '@dsh-keel/dsh-llm'
import type { Problem } from '@dsh-keel/dsh-loader'
import { SANDBOX_GUARANTEES, type SandboxGuarantee } from '@dsh-keel/dsh-sandbox'
import type {} from '@dsh-keel/dsh-sandbox-policy'
import type { KeyStatus, Report, SandboxStatus } from './report.ts'

type Warn = (problem: Problem) => void

export function checkModel(ctx: Context, warn: Warn): Report['model'] {
  const selection = ctx.get('agentDefaultModel')?.currentSelection()
  const providers = ctx
    .get('llm')
    ?.listProviders()
    .map(({ id }) => id)
  if (!selection) return undefined
  const { provider, model } = selection
  if (providers && !providers.includes(provider)) {
    const message = `No plugin serves the default provider "${provider}".${didYouMean(provider, providers)}`
    warn({ severity: 'warning', message })
  }
  return { provider, model }
}

export async function checkKeys(ctx: Context, defaultProvider: string | undefined, warn: Warn): Promise<KeyStatus[]> {
  const keys: KeyStatus[] = []
  for (const { id: provider, apiKeyEnv: name } of ctx.get('llm')?.listProviders() ?? []) {
    if (!name) continue
    try {
      const credential = await findCredential(ctx, name)
      keys.push({ provider, name, source: credential ? (credential.path ?? credential.source) : null })
      if (credential || provider !== defaultProvider) continue
      warn({
        severity: 'warning',
        message: `The default model needs a key. Set ${name}, or choose another with --model.`,
      })
    } catch (error) {
      keys.push({ provider, name, source: null })
      warn({ severity: 'warning', message: errorMessage(error) })
    }
  }
  return keys
}

export async function checkSandbox(ctx: Context, warn: Warn): Promise<SandboxStatus | undefined> {
  const [sandbox, policy] = [ctx.get('sandbox'), ctx.get('sandboxPolicy')?.resolve({})]
  if (!sandbox || !policy) return undefined
  const { mode } = policy
  if (mode === 'danger-full-access') return { mode, backend: null, enforced: [], notEnforced: [] }
  try {
    const { name, enforces, unaccepted = [] } = await sandbox.describe(policy)
    for (const limit of unaccepted) {
      const message = `The ${name} sandbox cannot hold ${limit} here. Commands wait until you accept that when asked, or pass --accept-limit ${limit}.`
      warn({ severity: 'warning', message })
    }
    const notEnforced = (Object.keys(SANDBOX_GUARANTEES) as SandboxGuarantee[]).filter(
      (limit) => !enforces.includes(limit),
    )
    return { mode, backend: name, enforced: enforces, notEnforced }
  } catch (error) {
    warn({ severity: 'warning', message: `Commands cannot run: ${errorMessage(error)}` })
    return { mode, backend: null, enforced: [], notEnforced: [] }
  }
}
