import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { decodeText } from '@dsh-keel/dsh-common'
import { pathDenial } from '@dsh-keel/dsh-sandbox-policy/layout'
import type { Session } from '@dsh-keel/dsh-session'

const MAX_FILE_BYTES = 1024 * 1024

/** The folders from the repository's root down to `cwd`. Outside a repository, `cwd` alone. */
export function foldersFromRoot(cwd: string): [root: string, ...below: string[]] {
  const below: string[] = []
  for (let folder = cwd; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return [folder, ...below]
    if (dirname(folder) === folder) return [cwd]
    below.unshift(folder)
  }
}

/**
 * Reads a file whose text goes to the model, or returns undefined if there is none.
 * A repository could hold a link to a credential store, so what the sandbox hides is refused here too.
 */
export function readForModel(
  ctx: Context,
  path: string,
  warn: (message: string) => void,
  session?: Session,
): string | undefined {
  if (!existsSync(path)) return undefined
  const real = realpathSync(path)
  const stat = statSync(real)
  if (!stat.isFile()) throw new Error('it is not a regular file')
  if (stat.size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MiB')
  const policy = ctx.get('sandboxPolicy')?.resolve({ session, mode: 'read-only' })
  if (policy && pathDenial(policy, 'read', real)) throw new Error(`it leads to ${real}, which the sandbox hides`)
  return decodeText(readFileSync(real), path, warn)
}
