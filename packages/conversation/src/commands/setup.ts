// Keys and the default model, for the chat's commands and for `dsh login` and `dsh models`.
import type { Context } from '@deepseek-ai/cordis'
import type { ModelSelection } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-agent/default-model'
import { errorCode, errorMessage, HarnessError, nearestName } from '@dsh-keel/dsh-common'
import { changeCredential, findCredential } from '@dsh-keel/dsh-credentials'
import { normalizeApiKey } from '@dsh-keel/dsh-llm'
import { listModelNames } from '../models.ts'

export interface NewKey {
  provider: string
  /** The variable that the provider reads its key from. */
  variable: string
  /** As it was typed or pasted. A whole line of a `.env` file will do. */
  key: string
  /** Set it to false to save the key without asking the provider. */
  check?: boolean
}

export interface SavedKey {
  path: string
  /** Whether the provider accepted the key. */
  checked: boolean
  /** What the person should know, as whole sentences. */
  notes: string[]
}

/**
 * Checks a key with its provider and saves it. A provider that cannot be reached does not keep it from being saved.
 * @throws HarnessError if the key is garbled or the provider refuses it. The key that was saved before then stays.
 */
export async function saveKey(
  ctx: Context,
  { provider, variable, key: typed, check = true }: NewKey,
  signal?: AbortSignal,
): Promise<SavedKey> {
  const bare = typed
    .trim()
    .replace(/^(?:export\s+)?\w+_KEY\s*[=:]\s*/, '')
    .replace(/^(["'])(.*)\1$/, '$2')
  const key = normalizeApiKey(bare)
  if (!key.ok) {
    const problem =
      key.reason === 'empty' ? 'No key was given' : 'The key holds a space, a line break or a character outside ASCII'
    throw new HarnessError(`${problem}, so nothing was saved.`, 'INVALID_CREDENTIAL')
  }

  const notes: string[] = []
  let checked = false
  try {
    checked = check && (await ctx.get('llm')!.checkApiKey(provider, key.value, signal))
  } catch (error) {
    signal?.throwIfAborted()
    if (errorCode(error) === 'AUTH')
      throw new HarnessError(`The key was refused, so it was not saved. ${errorMessage(error)}`, 'AUTH')
    notes.push(`The key could not be checked: ${errorMessage(error)}`)
  }
  const path = await changeCredential(ctx, variable, key.value)
  if ((await findCredential(ctx, variable))?.source === 'environment') {
    notes.push(`The variable ${variable} is set too, and wins until you unset it.`)
  }
  return { path, checked, notes }
}

/**
 * Refuses a model that the provider does not list, if it lists one of nearly that name. Any other name passes, since
 * a provider may serve more than it lists.
 */
export async function refuseMistypedModel(
  ctx: Context,
  { provider, model }: ModelSelection,
  signal: AbortSignal,
): Promise<void> {
  const llm = ctx.get('llm')!
  // A model with a price is known, also under an alias that no list shows.
  if (model === 'auto' || llm.modelPrice(provider, model)) return
  const ids = (await listModelNames(llm, signal, [provider])).map((name) => name.slice(provider.length + 1))
  const nearest = ids.includes(model) ? undefined : nearestName(model, ids)
  if (nearest === undefined) return
  const message = `${provider} lists no model "${model}". Did you mean "${provider}/${nearest}"? If not, add --force.`
  throw new HarnessError(message, 'NO_MODEL')
}

/** Saves the model for new sessions. Resolves to where the settings are kept. */
export async function saveDefaultModel(ctx: Context, selection: Partial<ModelSelection>): Promise<string> {
  await ctx.get('agentDefaultModel')?.saveSelection(selection)
  const settings = ctx.get('settings')
  if (settings) return settings.documentPath ?? 'the settings'
  throw new HarnessError('This configuration has no default model to change.', 'MISSING_SERVICE')
}
