import type { Context } from '@deepseek-ai/cordis'
import { providerNamed } from '@dsh-keel/dsh-agent'
import { align, defineAction, report, type Command } from '@dsh-keel/dsh-command-line'
import { didYouMean, errorMessage, usageError } from '@dsh-keel/dsh-common'
import { parseModelName } from '@dsh-keel/dsh-conversation'
import { refuseMistypedModel, saveDefaultModel } from '@dsh-keel/dsh-conversation/setup'
import { findCredential } from '@dsh-keel/dsh-credentials'
import type { LlmModelInfo, LlmProviderInfo } from '@dsh-keel/dsh-llm'
import type { Cli } from '../../cli.ts'
import { bootProviders, defaultProvider, refuseUnusedUrl } from './providers.ts'

export const command: Command<Cli> = defineAction({
  words: 'FILTER',
  help: 'List the models with their windows, prices and efforts. FILTER is a provider, or a part of a name',
  flags: {
    refresh: { help: 'First ask the providers that have a key, or the one in FILTER, and keep their answers' },
    default: { value: 'PROVIDER/ID', help: 'Save this model as the default' },
    force: { help: 'With --default, take a name that looks mistyped' },
  },
  async run(cli: Cli, { words: [filter = ''], flags }) {
    const ctx = await bootProviders(cli, filter)
    if (flags.default !== undefined) return setDefault(cli, ctx, flags.default, flags.force)

    const all = ctx.llm.listProviders()
    const ids = all.map(({ id }) => id)
    const named = all.find(({ id }) => id === providerNamed(filter, ids))
    if (named) refuseUnusedUrl(cli, ctx, named.id)
    const refreshed = !flags.refresh || (await refresh(cli, ctx, named ? [named] : await providersInUse(ctx)))
    const listings = (named ? [named] : all).map(({ id }) =>
      ctx.llm.listModels(id).catch((error: unknown) => (cli.say(`warning: ${id}: ${errorMessage(error)}`), [])),
    )
    const listed = (await Promise.all(listings)).flat()
    const models = listed
      .filter(({ provider, id }) => named || `${provider}/${id}`.toLowerCase().includes(filter.toLowerCase()))
      .map((model) => toEntry(ctx, model))
    if (models.length === 0 && !cli.json) {
      const hint = named
        ? ` "dsh models ${named.id} --refresh" asks its server.`
        : didYouMean(filter, [...ids, ...listed.map(({ id }) => id)])
      throw usageError(`No model is known for "${filter}".${hint}`)
    }
    report(cli, models, table(models))
    return refreshed ? 0 : 1
  },
})

async function setDefault(cli: Cli, ctx: Context, name: string, force: boolean | undefined): Promise<number> {
  const selection = parseModelName(ctx.llm, name, defaultProvider(ctx))
  if (!force) await refuseMistypedModel(ctx, selection, cli.signal)
  const path = await saveDefaultModel(ctx, selection)
  report(cli, { ...selection, path }, [`Saved ${selection.provider}/${selection.model} as the default in ${path}.`])
  return 0
}

/** A provider that the user has not set up is never contacted. */
async function providersInUse(ctx: Context): Promise<LlmProviderInfo[]> {
  const providers: LlmProviderInfo[] = []
  for (const provider of ctx.llm.listProviders()) {
    const { id, apiKeyEnv, optionalKeyEnv } = provider
    const variable = apiKeyEnv ?? optionalKeyEnv
    const hasKey = variable && (await findCredential(ctx, variable))
    if (hasKey || (id === defaultProvider(ctx) && !apiKeyEnv)) providers.push(provider)
  }
  return providers
}

/** Resolves to whether every provider answered. */
async function refresh(cli: Cli, ctx: Context, providers: readonly LlmProviderInfo[]): Promise<boolean> {
  if (providers.length === 0) cli.say('No provider has a key, so none was asked. Run "dsh login", or name a local one.')
  const answers = providers.map(({ id }) =>
    ctx.llm.refreshModels(id, cli.signal).then(
      () => true,
      (error: unknown) => (cli.say(`Could not refresh ${id}: ${errorMessage(error)}`), false),
    ),
  )
  return (await Promise.all(answers)).every(Boolean)
}

/** A model as `--json` shows it. What is not known is null. */
function toEntry(
  ctx: Context,
  { provider, id, name, context, maxOutputTokens, inputModalities, reasoning, price }: LlmModelInfo,
) {
  return {
    provider,
    id,
    name,
    contextWindow: context?.contextWindow ?? null,
    maxOutputTokens: maxOutputTokens ?? null,
    inputModalities: inputModalities ?? null,
    efforts: reasoning?.efforts.map((effort) => effort.id) ?? [],
    price: ctx.get('keelBudget')?.priceOf(provider, id) ?? price ?? null,
  }
}

function table(models: readonly ReturnType<typeof toEntry>[]): string[] {
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
  const tokens = (count: number | null): string => (count === null ? '?' : compact.format(count))
  const dollars = (amount: number | undefined): string =>
    amount === undefined ? '?' : `$${Number(amount.toPrecision(3))}`
  const rows = models.map(({ provider, id, contextWindow, maxOutputTokens, price, inputModalities, efforts }) => [
    `${provider}/${id}`,
    tokens(contextWindow),
    tokens(maxOutputTokens),
    dollars(price?.input),
    dollars(price?.output),
    inputModalities ? (inputModalities.includes('image') ? 'yes' : 'no') : '?',
    efforts.join(' '),
  ])
  return align([['MODEL', 'WINDOW', 'OUTPUT', 'IN/1M', 'OUT/1M', 'IMAGES', 'EFFORTS'], ...rows])
}
