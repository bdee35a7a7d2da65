import Module from 'node:module'
import { dirname, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Installation } from '../installation.ts'
import { ModuleHooks, type HookOptions, type ImportEdge, type Loaded, type Resolved } from './hooks.ts'

interface HookContext {
  parentURL?: string
  format?: string | null
  conditions?: Iterable<string>
}

/** `module.registerHooks`, which Node has from 22.15. */
type RegisterHooks = (hooks: {
  resolve(
    specifier: string,
    context: HookContext,
    next: (specifier: string, context: HookContext) => Resolved,
  ): Resolved
  load(url: string, context: HookContext, next: (url: string, context: HookContext) => Loaded): Loaded
}) => void

/** Node's module hooks belong to the process and cannot be removed, so all hosts of an installation share one set. */
export class ProcessHooks {
  static readonly #shared = new WeakMap<Installation, ProcessHooks>()
  readonly #installation: Installation
  readonly #options: HookOptions
  readonly #hooks: ModuleHooks
  readonly #imports = new Map<string, Set<string>>()
  #hooked: Promise<void> | undefined
  #collect: (() => void) | undefined

  static of(installation: Installation, home: string): ProcessHooks {
    if (!this.#shared.has(installation)) this.#shared.set(installation, new ProcessHooks(installation, home))
    return this.#shared.get(installation)!
  }

  private constructor(installation: Installation, home: string) {
    this.#installation = installation
    this.#options = { home, build: installation.build, files: installation.files }
    this.#hooks = new ModuleHooks(this.#options, (edge) => this.#record(edge))
  }

  /** Every file outside the installation that has been imported through the hooks. */
  files(): string[] {
    this.#collect?.()
    return [...new Set([...this.#imports.values()].flatMap((files) => [...files]))]
  }

  /** Done on the first import of a third-party plugin, since on Node 20 it starts a thread. */
  install(home: string): Promise<void> {
    this.#hooks.useHome(home)
    return (this.#hooked ??= this.#install())
  }

  async #install(): Promise<void> {
    const hooks = this.#hooks
    hooks.patchRequire()
    const { registerHooks } = Module as { registerHooks?: RegisterHooks }
    if (registerHooks) {
      const isRequire = ({ conditions = [] }: HookContext): boolean => [...conditions].includes('require')
      return registerHooks({
        resolve(request, context, next) {
          if (isRequire(context)) return next(request, context)
          const { result, specifier, parentURL, finish } = hooks.resolve(request, context.parentURL)
          return result ?? finish(next(specifier, { ...context, parentURL }))
        },
        load: (url, context, next) =>
          (isRequire(context) ? undefined : hooks.load(url, context.format)) ?? next(url, context),
      })
    }

    const { MessageChannel, receiveMessageOnPort } = await import('node:worker_threads')
    const { port1, port2 } = new MessageChannel()
    const data = { ...this.#options, port: port2 }
    Module.register(pathToFileURL(this.#installation.hooksFile), { data, transferList: [port2] })
    this.#collect = () => {
      for (let next; (next = receiveMessageOnPort(port1));) this.#record(next.message)
    }
  }

  #record([parent, file]: ImportEdge): void {
    if (file.startsWith(dirname(this.#installation.hooksFile) + sep)) return
    this.#imports.set(parent, (this.#imports.get(parent) ?? new Set<string>()).add(file))
  }

  /** The file that a row's specifier led to, and all that it has imported so far. */
  reachable(specifier: string): string[] {
    this.#collect?.()
    const files = new Set(this.#imports.get(specifier))
    for (const file of files) for (const imported of this.#imports.get(file) ?? []) files.add(imported)
    return [...files]
  }
}
