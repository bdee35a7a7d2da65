// Loads the browser halves, and runs them in a Cordis tree of their own. A page with none never imports this file.
import * as cordis from '@deepseek-ai/cordis'
import React from 'react'
import ReactDOM from 'react-dom'
import ReactDOMClient from 'react-dom/client'
import jsxRuntime from 'react/jsx-runtime'
import { describeGap, type Boot, type HalfEntry, type ModuleName } from '../../src/halves/offer.ts'
import { get } from '../api.ts'
import { faults, report, watchStrayErrors } from './faults.ts'
import { locale } from './locale.ts'
import { attach } from './outlet.tsx'
import { PRIMITIVES } from './primitives/index.ts'
import { provideRemote } from './remote.ts'
import { provideSessions, showSession } from './sessions.ts'
import { signRequests } from './sign-in.ts'
import type { Halves } from './slot.tsx'
import { entries, entriesIn, labelOf, missingSlotsOf, OWNER, Slots } from './slots.ts'
import { createSnapshotStore, defineStore } from './store.ts'
import { provideTheme } from './theme.ts'

type Factory = (require: (name: string) => unknown) => unknown
type HandedIn = [half: string | undefined, module?: { id: string; factory: Factory }]

const MODULES: Record<ModuleName, unknown> = {
  react: React,
  'react/jsx-runtime': jsxRuntime,
  'react-dom': ReactDOM,
  'react-dom/client': ReactDOMClient,
  '@deepseek-ai/cordis': cordis,
  '@deepseek-ai/dsh-client-ui-primitives': PRIMITIVES,
  '@deepseek-ai/dsh-client-ui-slots': {
    resolveSlotLabel: (label: unknown) => (typeof label === 'function' ? label() : label),
  },
  '@deepseek-ai/dsh-client-runtime/client': { createSnapshotStore, defineStore },
}

/** `onChange` is called whenever an entry, a label or a fault may have changed. */
export async function start(onChange: () => void): Promise<Halves> {
  const styles = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: '/halves.css' })
  const [boot] = await Promise.all([get<Boot>('halves'), load(styles)])
  signRequests(boot.token)
  watchStrayErrors()
  for (const source of [entries, faults, locale]) source.subscribe(onChange)

  const ctx = new cordis.Context()
  ctx.provide('locale', locale)
  // What is registered with these is not shown, as the Plugins screen says. The half's other parts still get to run.
  for (const name of ['conversationEvents', 'commandUi']) ctx.provide(name, { register: () => () => {} })
  provideTheme(ctx)
  provideRemote(ctx, boot)
  provideSessions(ctx)
  await ctx.plugin(Slots)

  const require = installModuleLoader(boot)
  ctx.provide('modules', { import: async (name: string) => require(name) })
  // Every script comes before any half runs, since one may require another.
  void Promise.all(boot.entries.map(loadScript)).then(() => {
    for (const { id } of boot.entries) void run(ctx, id, require)
  })

  return {
    attach,
    showSession,
    entriesOf: (slot) => entriesIn(slot).map((entry) => ({ slot, id: entry.id, label: labelOf(entry) })),
    faultsOf(row) {
      const id = boot.entries.find(({ rows }) => rows[0] === row)?.id
      return id ? [...(faults.getSnapshot().get(id) ?? []), ...missingSlotsOf(id), ...missingServicesOf(ctx, id)] : []
    },
  }
}

/** Resolves once the browser has dealt with the element, whether or not it could load it. */
function load(element: HTMLElement): Promise<unknown> {
  return new Promise((resolve) => {
    for (const type of ['load', 'error']) element.addEventListener(type, resolve)
    document.head.append(element)
  })
}

function loadScript({ id, url }: HalfEntry): Promise<unknown> {
  const script = Object.assign(document.createElement('script'), { src: url })
  script.dataset.half = id
  return load(script)
}

/** Returns the `require` that evaluates what scripts have handed to `__ModuleLoader__`, which the page's HTML defines. */
function installModuleLoader({ entries: listed }: Boot): (name: string) => unknown {
  const { handedIn } = Reflect.get(window, '__ModuleLoader__') as { handedIn: HandedIn[] }
  const modules = new Map<string, unknown>(Object.entries(MODULES))
  const require = (name: string): unknown => {
    const id = modules.has(name) ? name : name.replace(/\/client$/, '')
    if (modules.has(id)) return modules.get(id)
    // A package that was renamed may still give its old id, so the script that calls says whose it is.
    const factory = handedIn.findLast(([half, module]) => (half ?? module?.id) === id)?.[1]?.factory
    if (!factory) {
      const isHalf = listed.some((entry) => entry.id === id)
      throw new Error(isHalf ? 'Its script did not call __ModuleLoader__.load.' : describeGap('module', name))
    }
    return modules.set(id, factory(require)).get(id)
  }
  Object.assign(window, { __DSH_BOOT__: { rev: listed.map(({ rev }) => rev).join(), entries: listed } })
  return require
}

async function run(ctx: cordis.Context, id: string, require: (name: string) => unknown): Promise<void> {
  try {
    const exports = require(id) as { default?: unknown }
    await ctx.extend({ [OWNER]: id }).plugin((exports.default ?? exports) as cordis.Plugin)
  } catch (error) {
    report(id, 'Its browser half did not start', error)
  }
}

function missingServicesOf(ctx: cordis.Context, id: string): string[] {
  return [...ctx.registry.values()]
    .flatMap(({ fibers }) => [...fibers])
    .filter(({ parent }) => Reflect.get(parent, OWNER) === id)
    .flatMap(({ inject }) => Object.keys(inject).filter((name) => !ctx.get(name)))
    .map((name) => describeGap('service', name))
}
