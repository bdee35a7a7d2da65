// Records what is started in this process, and from where. Whose it is gets decided later, in leaks.ts.
import { createHook } from 'node:async_hooks'
import { ChildProcess } from 'node:child_process'
import { EventEmitter } from 'node:events'
import { Server } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'
import { framesAbove, type Frame } from './call-site.ts'
import type { Finding } from './finding.ts'

export type Phase = 'import' | 'mount' | 'unmount' | 'remount'

export interface Resource {
  readonly kind: Finding['kind']
  /** Completes "… outlives the plugin". */
  readonly what: string
  readonly remedy: string
  /** Innermost first, starting with whoever asked for the resource. */
  readonly frames: readonly Frame[]
  readonly phase: Phase
  /** Set if it is an effect of the root context, which only the kernel's code makes. */
  readonly isEffect?: boolean
  /** Set for a timer that fires once. */
  readonly isTimeout?: boolean
  /** Set for a listener on an emitter that may well die with the plugin. */
  readonly emitter?: object
  isLive(): boolean
  end?(): void
}

const IN_EFFECT = 'in the function that ctx.effect returns'
const HANDLES: Readonly<Record<string, string>> = {
  FSEVENTWRAP: 'A file watcher',
  STATWATCHER: 'A file watcher',
  WORKER: 'A worker thread',
}

const ANY_NODE_MODULE = /^node:/
/** Node uses timers and listeners for its own ends too, so for those only these modules are looked through. */
const TIMER_MODULES = /^node:(?:internal\/)?(?:async_hooks|timers)/
const EMITTER_MODULES = /^node:(?:events|internal\/streams\/readable)/

/** It patches Node's prototypes for good, so make it only in a process that exits afterwards. */
export class ResourceLog {
  readonly resources: Resource[] = []
  phase: Phase = 'import'

  constructor(root: Context) {
    this.#watchTimersAndHandles()
    this.#watchListeners()
    this.#after(ChildProcess.prototype, 'spawn', ANY_NODE_MODULE, (child) => ({
      kind: 'process',
      what: `The child process \`${child.spawnargs.join(' ')}\``,
      remedy: `Kill it ${IN_EFFECT}.`,
      isLive: () => child.pid !== undefined && child.exitCode === null && child.signalCode === null,
      end: () => child.kill('SIGKILL'),
    }))
    this.#after(Server.prototype, 'listen', ANY_NODE_MODULE, (server) => ({
      kind: 'handle',
      what: 'A listening server',
      remedy: `Close it ${IN_EFFECT}.`,
      isLive: () => server.listening,
    }))
    this.#after(root.fiber, 'effect', ANY_NODE_MODULE, (fiber, [, label = 'ctx.effect()'], effect) => ({
      kind: String(label).startsWith('ctx.on(')
        ? 'listener'
        : /timeout|interval/.test(String(label))
          ? 'timer'
          : 'handle',
      what: `${String(label)} on the root context`,
      remedy: "Register it through the plugin's own ctx.",
      isEffect: true,
      isLive: () => [...fiber._disposables].some((own) => own === effect),
    }))
  }

  #watchTimersAndHandles(): void {
    const live = new Set<number>()
    const init = (id: number, type: string, _trigger: number, resource: object): void => {
      if (type !== 'Timeout' && !Object.hasOwn(HANDLES, type)) return
      live.add(id)
      const isLive = (): boolean => live.has(id)
      if (type !== 'Timeout') {
        const remedy = `Close it ${IN_EFFECT}.`
        return this.#add(framesAbove(init), ANY_NODE_MODULE, { kind: 'handle', what: HANDLES[type]!, remedy, isLive })
      }
      const isTimeout = !Reflect.get(resource, '_repeat')
      this.#add(framesAbove(init), TIMER_MODULES, {
        kind: 'timer',
        what: `A ${isTimeout ? 'setTimeout' : 'setInterval'} timer of ${Reflect.get(resource, '_idleTimeout')} ms`,
        remedy: `Clear it ${IN_EFFECT}, or inject 'timer' and use ctx.${isTimeout ? 'timeout' : 'interval'}.`,
        isTimeout,
        isLive,
      })
    }
    createHook({ init, destroy: (id) => void live.delete(id) }).enable()
  }

  #watchListeners(): void {
    const lasting = new Map<object, string>([[process, 'process']])
    for (const name of ['stdin', 'stdout', 'stderr'] as const) lasting.set(process[name], `process.${name}`)
    for (const method of ['on', 'addListener', 'prependListener']) {
      this.#after(EventEmitter.prototype, method, EMITTER_MODULES, (emitter, [event, listener]) => ({
        kind: 'listener',
        what: `A listener for "${String(event)}" on ${lasting.get(emitter) ?? 'a shared emitter'}`,
        remedy: `Remove it ${IN_EFFECT}.`,
        emitter: lasting.has(emitter) ? undefined : emitter,
        isLive: () => emitter.rawListeners(event as string).some((own) => own === listener),
      }))
    }
  }

  /** Records a resource after each call of a method. */
  #after<Target extends object>(
    target: Target,
    method: string,
    plumbing: RegExp,
    describe: (self: Target, args: unknown[], result: unknown) => Omit<Resource, 'frames' | 'phase'>,
  ): void {
    const original = Reflect.get(target, method) as (...args: unknown[]) => unknown
    const add = this.#add.bind(this)
    function patched(this: Target, ...args: unknown[]): unknown {
      const result = original.apply(this, args)
      add(framesAbove(patched), plumbing, describe(this, args, result))
      return result
    }
    Reflect.set(target, method, patched)
  }

  #add(frames: Frame[], plumbing: RegExp, resource: Omit<Resource, 'frames' | 'phase'>): void {
    const caller = frames.findIndex(({ file }) => !plumbing.test(file))
    if (caller >= 0) this.resources.push({ ...resource, frames: frames.slice(caller), phase: this.phase })
  }
}
