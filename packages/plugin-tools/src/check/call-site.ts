import { fileURLToPath } from 'node:url'
import { displayPath } from '@dsh-keel/dsh-loader'

export interface Frame {
  /** A path, or a name such as `node:timers`. */
  readonly file: string
  readonly line: number
}

/** The frames above `hook`, innermost first. */
export function framesAbove(hook: (...args: never) => unknown): Frame[] {
  const { prepareStackTrace, stackTraceLimit } = Error
  const holder = { stack: [] as NodeJS.CallSite[] }
  try {
    // V8 has no other way to give a deeper stack, and the plugin's own frame often lies below the default ten.
    Error.stackTraceLimit = 40
    Error.prepareStackTrace = (_error, sites) => sites
    Error.captureStackTrace(holder, hook)
    // An async frame only awaits the work; it did not start it.
    return holder.stack.flatMap((site) => {
      const name = site.isAsync() ? undefined : site.getFileName()
      return name
        ? { file: name.startsWith('file:') ? fileURLToPath(name) : name, line: site.getLineNumber() ?? 0 }
        : []
    })
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  }
}

export function describeFrame({ file, line }: Frame): string {
  return `${displayPath(file)}:${line}`
}
