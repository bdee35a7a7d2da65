import { join } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { align, defineAction, report, type Command, type CommandContext } from '@dsh-keel/dsh-command-line'
import { didYouMean, errorMessage, HarnessError, isRecord, usageError, withFileLock } from '@dsh-keel/dsh-common'
import { canonicalizeWatchPath } from '@dsh-keel/dsh-common/home-paths'
import { readSections, writeSection } from './document.ts'
import type { SettingsProvider } from './provider.ts'
import { branchesOf, declaredKeys, schemasAt } from './secrets.ts'
import { applyOperation, childOf } from './sections.ts'
import type { SettingsDescriptor, SettingsOperation } from './types.ts'

const KEY = 'a name such as agent-default-model.model'

export const command: Command = {
  defaultAction: 'list',
  help: 'A name is a namespace and a key, joined by dots. Secrets are never printed. Add --profile web for a plugin that only the page has.',
  actions: {
    list: defineAction({
      help: 'Show the namespaces, and what is saved for each',
      async run(cli) {
        const settings = settingsOf((await cli.boot()).ctx)
        const all = settings.describe({ redactSecrets: true }).map(({ schema: _schema, ...rest }) => rest)
        const saved = settings.documentPath ? Object.keys(await readSections(settings.documentPath)) : []
        const unused = saved.filter((ns) => !all.some((other) => other.ns === ns))
        const lines = align([
          ...all.map(({ ns, user }) => [
            ns,
            flatten(user ?? {}, [])
              .map((pair) => pair.join('='))
              .join('  '),
          ]),
          ...unused.map((ns) => [ns, '(saved, and no plugin of this profile has registered it)']),
        ])
        report(cli, all, lines)
        return 0
      },
    }),
    get: defineAction({
      words: 'NAME',
      needs: KEY,
      help: 'Print one setting, or all of a namespace',
      async run(cli, { words: [name] }) {
        const { found, path } = find(settingsOf((await cli.boot()).ctx), name!)
        const value = path.reduce(childOf, found.value)
        const secrets = found.secrets!.filter((secret) => secret.path.every((key, at) => key === (path[at] ?? key)))
        const hidden = secrets.map((secret) => [secret.path.join('.'), `(a secret, ${secret.set ? 'set' : 'not set'})`])
        const lines = isRecord(value) ? align([...flatten(value, path), ...hidden]) : [hidden[0]?.[1] ?? show(value)]
        report(cli, value ?? null, lines)
        return 0
      },
    }),
    set: defineAction({
      words: 'NAME VALUE',
      needs: `${KEY}, and a value`,
      help: 'Check a value and save it. It is YAML, such as 3, true or [a, b]. With - it is read from stdin, as for a secret',
      async run(cli, { words: [name, typed] }) {
        if (typed === undefined) throw usageError(`dsh settings set needs a value after ${name}, or - to read stdin.`)
        const host = await cli.boot()
        const settings = settingsOf(host.ctx)
        const { found, path, schemas } = find(settings, name!)
        if (path.length === 0) throw usageError(`Name one setting, as in ${name}.${declaredKeys(schemas)[0] ?? 'KEY'}.`)
        // Uses the process: a subcommand's stdin is that of the process.
        const value = await parseValue(typed === '-' ? (await readAll(process.stdin)).trim() : typed, schemas)
        const before = settings.describe().find(({ ns }) => ns === found.ns)!.user
        await settings.mutate(found.ns, [{ op: 'set', path, value }]).catch((cause) => {
          throw new HarnessError(`${name} was not saved: ${errorMessage(cause)}`, 'INVALID_SETTINGS', { cause })
        })
        // A row may refuse a value that its schema accepts, and would then stop every start.
        if (found.row && settings.documentPath) {
          await host.close()
          await cli.boot().catch(async (cause) => {
            await editFile(cli, found.ns, { op: 'set', path: [], value: before ?? {} })
            throw new HarnessError(`${name} was not saved: ${errorMessage(cause)}`, 'INVALID_SETTINGS', { cause })
          })
        }
        const when = found.applies === 'restart' ? ' It applies from the next start.' : ''
        report(cli, { saved: name, applies: found.applies }, [`Saved ${name}.${when}`])
        return 0
      },
    }),
    unset: defineAction({
      words: 'NAME',
      needs: KEY,
      help: 'Remove a saved setting, or all of a namespace. It works even if that setting stops the start',
      async run(cli, { words: [name] }) {
        const [ns, ...path] = name!.split('.') as [string, ...string[]]
        const settings = await cli.boot().then(
          ({ ctx }) => ctx.get('settings'),
          () => undefined,
        )
        const found = settings?.describe().find((other) => other.ns === ns)
        const had = found
          ? path.reduce(childOf, found.user) !== undefined
          : await editFile(cli, ns, { op: 'unset', path })
        if (found) await settings!.mutate(ns, [{ op: 'unset', path }])
        report(cli, { removed: had }, [had ? `Removed ${name}.` : `Nothing was saved for ${name}.`])
        return 0
      },
    }),
  },
}

function settingsOf(ctx: Context): SettingsProvider {
  const settings = ctx.get('settings')
  if (settings) return settings
  const message = 'This configuration has no "settings" service. Add the row @deepseek-ai/dsh-settings-file.'
  throw new HarnessError(message, 'MISSING_SERVICE')
}

/** The namespace that a name starts with, and the schemas of what it names there. */
function find(
  settings: SettingsProvider,
  name: string,
): { found: SettingsDescriptor; path: string[]; schemas: Schema[] } {
  const [ns, ...path] = name.split('.') as [string, ...string[]]
  const all = settings.describe({ redactSecrets: true })
  const found = all.find((other) => other.ns === ns)
  if (!found) {
    const hint =
      didYouMean(
        ns,
        all.map((other) => other.ns),
      ) || ' "dsh settings" lists them.'
    throw usageError(`There is no settings namespace "${ns}".${hint}`)
  }
  let schemas = found.schema ? [new Schema(found.schema as Schema)] : []
  for (const [at, key] of path.entries()) {
    const known = declaredKeys(schemas)
    schemas = schemasAt(schemas, key)
    if (schemas.length > 0 || known.length === 0) continue
    const hint = didYouMean(key, known) || ` Its settings are ${known.join(', ')}.`
    throw usageError(`${[ns, ...path.slice(0, at)].join('.')} has no setting "${key}".${hint}`)
  }
  return { found, path, schemas }
}

/** A field that holds only text takes what was typed as it is, so that `1.10` or `a: b` needs no quotes. */
async function parseValue(typed: string, schemas: readonly Schema[]): Promise<unknown> {
  const leaves = schemas.flatMap(branchesOf).filter(({ type }) => type !== 'union' && type !== 'transform')
  if (leaves.some(({ value }) => value === typed)) return typed
  if (leaves.length > 0 && leaves.every(({ type }) => type === 'string')) return typed
  const { parseDocument } = await import('yaml')
  const document = parseDocument(typed)
  return document.errors.length > 0 ? typed : document.toJS()
}

/** Changes the file with no plugin to check the result. Resolves to whether anything was saved at that path. */
async function editFile(cli: CommandContext, ns: string, operation: SettingsOperation): Promise<boolean> {
  const file = join(cli.places.home, 'settings.yaml')
  return withFileLock(await canonicalizeWatchPath(file), async () => {
    const section = childOf(await readSections(file), ns)
    if (operation.path.reduce(childOf, section) === undefined) return false
    await writeSection(file, ns, applyOperation(isRecord(section) ? section : {}, operation))
    return true
  })
}

function flatten(value: unknown, path: readonly string[]): string[][] {
  if (!isRecord(value)) return [[path.join('.'), show(value)]]
  return Object.entries(value).flatMap(([key, item]) => flatten(item, [...path, key]))
}

function show(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '(not set)')
}
