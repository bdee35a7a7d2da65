import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-agent/default-model'
import { didYouMean, errorCode, errorMessage, HarnessError, usageError } from '@dsh-keel/dsh-common'
import { saveDefaultModel, saveKey } from '@dsh-keel/dsh-conversation/setup'
import { credentialRef } from '@dsh-keel/dsh-credentials/service'
import type { SettingsDescriptor, SettingsOperation } from '@dsh-keel/dsh-settings'
import { createApi, done, readJson, type Api } from '../http/api.ts'
import { formOf } from '../settings/fields.ts'
import type { Provider, SettingsView } from '../settings/protocol.ts'

const CHANGE_BODY = Schema.object({
  operations: Schema.array(Schema.any()).required(),
  revision: Schema.natural(),
})
const MODEL_BODY = Schema.object({ provider: Schema.string().required(), model: Schema.string().required() })
const VALUE_BODY = Schema.object({ value: Schema.string().required() })

/** Saved settings, keys and the default model. A secret can be set and removed here, and never read. */
export function settingsRoutes(ctx: Context): Api {
  const providerOf = async (id: string): Promise<Provider> => {
    const providers = await providersOf(ctx)
    const found = providers.find((provider) => provider.id === id)
    if (found) return found
    const hint = didYouMean(
      id,
      providers.map((provider) => provider.id),
    )
    throw new HarnessError(`There is no provider "${id}".${hint}`, 'NOT_FOUND')
  }
  return createApi()
    .get('/settings', async (c) => c.json(await viewOf(ctx)))
    .get('/halves/settings/:ns', async (c) => c.json(await sectionOf(ctx, c.req.param('ns'))))
    .post('/settings/:ns', async (c) => {
      const { operations, revision } = await readJson(c, CHANGE_BODY)
      await change(ctx, c.req.param('ns'), operations, revision ?? undefined)
      return c.json({ revision: (await sectionOf(ctx, c.req.param('ns'))).revision })
    })
    .post('/default-model', async (c) => {
      const { provider, model } = await readJson(c, MODEL_BODY)
      if (!model.trim()) throw usageError('Name a model.')
      return done(c, saveDefaultModel(ctx, { provider: (await providerOf(provider)).id, model: model.trim() }))
    })
    .post('/providers/:id/key', async (c) => {
      const { id: provider, variable } = await providerOf(c.req.param('id'))
      if (!variable) throw usageError(`${provider} reads no key. Give it an apiKeyEnv in its row's config.`)
      const { value: key } = await readJson(c, VALUE_BODY)
      return c.json(await saveKey(ctx, { provider, variable, key }, c.req.raw.signal))
    })
    .get('/keys/:name', async (c) =>
      c.json(await (await need(ctx, 'credentials')).describe(nameOf(c.req.param('name')))),
    )
    .post('/keys/:name', async (c) => {
      const { value } = await readJson(c, VALUE_BODY)
      return done(c, (await need(ctx, 'credentials')).set(nameOf(c.req.param('name')), value))
    })
    .delete('/keys/:name', async (c) => done(c, (await need(ctx, 'credentials')).unset(nameOf(c.req.param('name')))))
}

async function viewOf(ctx: Context): Promise<SettingsView> {
  const settings = await find(ctx, 'settings')
  const defaults = ctx.get('agentDefaultModel')
  const selection = defaults?.currentSelection()
  return {
    file: settings?.documentPath,
    forms: (settings?.describe() ?? []).map((each) => formOf(each).form).filter(({ fields }) => fields.length > 0),
    providers: await providersOf(ctx),
    defaultModel: selection && `${selection.provider}/${selection.model}`,
    isModelPinned: defaults?.pinned ?? false,
  }
}

async function providersOf(ctx: Context): Promise<Provider[]> {
  const credentials = await find(ctx, 'credentials')
  const providers = ctx.llm.listProviders().map(async ({ id, name, apiKeyEnv, optionalKeyEnv }) => {
    const variable = apiKeyEnv ?? optionalKeyEnv
    const source = variable && (await credentials?.describe(variable))?.source
    return { id, name, variable, needsKey: apiKeyEnv !== undefined, source }
  })
  return Promise.all(providers)
}

/** A namespace as a browser half's `settingsScope` reads it. The schema is left out, since its defaults may be secret. */
async function sectionOf(
  ctx: Context,
  ns: string,
): Promise<Omit<SettingsDescriptor, 'schema'> & { writable: boolean }> {
  const settings = await need(ctx, 'settings')
  const found = settings.describe({ redactSecrets: true }).find((each) => each.ns === ns)
  if (!found) throw new HarnessError(`There is no settings namespace "${ns}".`, 'NOT_FOUND')
  const { schema: _, ...section } = found
  return { ...section, writable: settings.writable }
}

async function change(ctx: Context, ns: string, operations: SettingsOperation[], revision?: number): Promise<void> {
  const settings = await need(ctx, 'settings')
  try {
    await settings.mutate(ns, operations, revision)
  } catch (error) {
    // A schema's complaint quotes the value that it refused, with the saved secrets inside.
    const secrets = settings.describe().flatMap((each) => (each.ns === ns ? formOf(each).secrets : []))
    const message = secrets
      .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
      .sort((a, b) => b.length - a.length)
      .reduce((text, secret) => text.replaceAll(secret, '•••'), errorMessage(error))
    throw new HarnessError(message, errorCode(error) ?? 'INVALID_SETTINGS')
  }
}

function nameOf(text: string): string {
  try {
    return credentialRef(text)
  } catch (error) {
    throw usageError(errorMessage(error))
  }
}

async function find<Name extends 'settings' | 'credentials'>(
  ctx: Context,
  name: Name,
): Promise<Context[Name] | undefined> {
  await ctx.get('keelLaunch')?.need(name)
  return ctx.get(name)
}

async function need<Name extends 'settings' | 'credentials'>(ctx: Context, name: Name): Promise<Context[Name]> {
  const service = await find(ctx, name)
  if (service) return service
  throw new HarnessError(`This configuration has no row that provides "${name}".`, 'MISSING_SERVICE')
}
