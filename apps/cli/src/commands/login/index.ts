import type { Context } from '@deepseek-ai/cordis'
import { providerNamed } from '@dsh-keel/dsh-agent'
import { defineAction, report, type Command } from '@dsh-keel/dsh-command-line'
import { didYouMean, usageError } from '@dsh-keel/dsh-common'
import { saveKey } from '@dsh-keel/dsh-conversation/setup'
import { changeCredential, findCredential, removeCredential } from '@dsh-keel/dsh-credentials'
import type { Cli } from '../../cli.ts'
import { bootProviders, defaultProvider, refuseUnusedUrl } from '../models/providers.ts'
import { ask, readPipedKey } from './secret.ts'

const INTERRUPTED = 130

export const login: Command<Cli> = defineAction({
  words: 'PROVIDER',
  help: "Read a key from a hidden prompt or from stdin, check it with the provider, and save it\nWithout PROVIDER, a terminal is asked, and a pipe gives the key of the default model's provider",
  flags: { noCheck: { help: 'Save the key without asking the provider' } },
  async run(cli: Cli, { words: [named], flags }) {
    const ctx = await bootProviders(cli, named)
    const isTerminal = process.stdin.isTTY
    const chosen = named ?? (isTerminal ? await askProvider(ctx) : '')
    if (chosen === undefined) return INTERRUPTED
    const { provider, name, variable } = keyedProvider(ctx, chosen)
    const isDefault = provider === defaultProvider(ctx)
    refuseUnusedUrl(cli, ctx, provider)

    const key = isTerminal
      ? await ask(`Paste your ${name} key (it is not shown): `, { hidden: true })
      : await readPipedKey()
    if (key === undefined) return INTERRUPTED
    const { path, checked, notes } = await saveKey(ctx, { provider, variable, key, check: !flags.noCheck }, cli.signal)
    const next = `"dsh models ${provider}" lists its models, and "dsh models --default ${provider}/ID" makes one the default.`
    report(cli, { provider, variable, path, checked, notes }, [
      `${checked ? `${name} accepted the key.` : 'The key was not checked.'} Saved ${variable} in ${path}.`,
      ...notes,
      ...(isDefault ? [] : [next]),
    ])
    return 0
  },
})

export const logout: Command<Cli> = defineAction({
  words: 'PROVIDER',
  help: "Remove the key that `dsh login` saved. Without PROVIDER, that of the default model's provider",
  async run(cli: Cli, { words: [named = ''] }) {
    const ctx = await bootProviders(cli)
    const { provider, variable } = keyedProvider(ctx, named)
    // A plugin may keep the key somewhere else than in Keel's file.
    const found = await findCredential(ctx, variable)
    const path =
      (await removeCredential(variable, cli.places)) ?? (found?.source === 'credentials-file' ? found.path : undefined)
    await changeCredential(ctx, variable, undefined)
    const other = await findCredential(ctx, variable)
    const stillIn = other && (other.path ?? 'the environment')
    report(cli, { provider, variable, removed: path !== undefined, stillIn }, [
      path ? `Removed ${variable} from ${path}.` : `No key was saved for ${provider}.`,
      ...(stillIn ? [`${variable} is still set in ${stillIn}, and will be used.`] : []),
    ])
    return 0
  },
})

function keyedProviders(ctx: Context): { provider: string; name: string; variable: string }[] {
  return ctx.llm.listProviders().flatMap(({ id, name, apiKeyEnv, optionalKeyEnv }) => {
    const variable = apiKeyEnv ?? optionalKeyEnv
    return variable ? { provider: id, name, variable } : []
  })
}

/** An empty name stands for the default model's provider. */
function keyedProvider(ctx: Context, named: string): ReturnType<typeof keyedProviders>[number] {
  const all = ctx.llm.listProviders().map(({ id }) => id)
  const wanted = named ? providerNamed(all.includes(named) ? named : named.toLowerCase(), all) : defaultProvider(ctx)
  const providers = keyedProviders(ctx)
  const found = providers.find(({ provider }) => provider === wanted)
  if (found) return found
  if (wanted && all.includes(wanted))
    throw usageError(`${wanted} reads no key. Give it an apiKeyEnv in its row's config.`)
  const ids = providers.map(({ provider }) => provider)
  // The word is not repeated, since it may be a key that was put in the wrong place.
  const hint =
    didYouMean(named, ids) || ` The providers are ${ids.join(', ')}. A key goes in on stdin, or at the prompt.`
  throw usageError(`There is no provider of that name.${hint}`)
}

async function askProvider(ctx: Context): Promise<string | undefined> {
  const ids = keyedProviders(ctx).map(({ provider }) => provider)
  process.stderr.write(`Providers: ${ids.join(', ')}\n`)
  return (await ask(`Which one? [${defaultProvider(ctx) ?? ''}] `, { hidden: false }))?.trim()
}
