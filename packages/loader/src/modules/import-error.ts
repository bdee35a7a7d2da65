import { readFileSync } from 'node:fs'
import { didYouMean, errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { runSync } from '@dsh-keel/dsh-subprocess/process'
import type { Installation } from '../installation.ts'
import { displayPath } from '../problems.ts'
import { canonicalName, isInstalledModule } from './table.ts'
import { compileTypeScript, TYPESCRIPT_FILE } from './typescript.ts'

const MAX_FILES_CHECKED = 20

/** A failed import of a plugin, in words for its author. `files` are those that it had reached. */
class ImportError extends HarnessError {
  readonly files: readonly string[]

  constructor(message: string, files: readonly string[], cause: unknown) {
    super(message, 'PLUGIN_IMPORT_FAILED', { cause })
    this.files = files
  }
}

export function explainImportError(error: unknown, files: readonly string[], installation: Installation): ImportError {
  return new ImportError(explain(error, files, installation), files, error)
}

function explain(error: unknown, files: readonly string[], installation: Installation): string {
  const message = errorMessage(error)
  const [, module, name] = /module '(.+?)' does not provide an export named '(.+?)'/.exec(message) ?? []
  if (module && name && isInstalledModule(module, installation)) {
    const hint = didYouMean(name, Object.keys(installation.load(canonicalName(module))))
    return `It imports "${name}" from ${module}, and Keel's version of that module has no such export.${hint}`
  }
  if (module?.startsWith('node:') || errorCode(error) === 'ERR_UNKNOWN_BUILTIN_MODULE')
    return `${message}. It may need a newer Node than this one, which is ${process.versions.node}.`
  if (error instanceof SyntaxError && !module) {
    const place = findSyntaxError(files, message)
    if (place) return `Syntax error at ${place}: ${message}`
  }
  return errorCode(error) === 'MODULE_NOT_FOUND' ? message.split('\n')[0]! : message
}

/** V8 knows where an ES module's syntax error is, but Node shows that only when the error ends a process. */
function findSyntaxError(files: readonly string[], message: string): string | undefined {
  for (const file of files.filter((path) => /\.m?[jt]s$/.test(path)).slice(0, MAX_FILES_CHECKED)) {
    const input = TYPESCRIPT_FILE.test(file) ? compileTypeScript(file, 'module') : readFileSync(file)
    const { stderr } = runSync([process.execPath, '--input-type=module', '--check'], {
      input,
      timeout: 10_000,
    })
    const line = stderr?.includes(message) && /^\[stdin\]:(\d+)/m.exec(stderr)?.[1]
    if (line) return `${displayPath(file)}:${line}`
  }
  return undefined
}
