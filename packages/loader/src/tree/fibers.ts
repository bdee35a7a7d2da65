// What the loader reads of Cordis's fibers, which are its running plugins.
import type { Context, Fiber } from '@deepseek-ai/cordis'

/** Every plugin of the application, nested ones included. */
export function allFibers(ctx: Context): Fiber[] {
  return [...ctx.registry.values()].flatMap((runtime) => [...runtime.fibers])
}

/** What a plugin threw while it loaded. Cordis keeps it in a private field, and otherwise gives it only by a promise. */
export function errorOf(fiber: Fiber): unknown {
  return Reflect.get(fiber, '_error')
}

/** The services that a plugin injects and cannot reach. */
export function missingServices({ inject, ctx }: Fiber): string[] {
  return Object.keys(inject).filter((service) => !ctx.reflect._getImpl(service))
}
