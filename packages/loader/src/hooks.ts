// The entry that `module.register` runs on its own thread, where Node lacks `module.registerHooks`.
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module'
import type { MessagePort } from 'node:worker_threads'
import { ModuleHooks, type HookOptions } from './modules/hooks.ts'

let hooks: ModuleHooks

export const initialize: InitializeHook<HookOptions & { port: MessagePort }> = ({ port, ...options }) => {
  hooks = new ModuleHooks(options, (edge) => port.postMessage(edge))
}

export const resolve: ResolveHook = async (request, context, next) => {
  const { result, specifier, parentURL, finish } = hooks.resolve(request, context.parentURL)
  return result ?? finish(await next(specifier, { ...context, parentURL }))
}

export const load: LoadHook = (url, context, next) => hooks.load(url, context.format) ?? next(url, context)
