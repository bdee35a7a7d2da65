import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'

/** A path may come from completion with @, or from dragging a file in, which quotes it or escapes its spaces. */
export function typedPath(ctx: Context, cwd: string, typed: string): string {
  const bare = typed.replace(/^@?(?:(["'])(.*)\1|(.*))$/s, '$2$3').replaceAll('\\ ', ' ')
  return resolve(cwd, expandTilde(bare, placesOf(ctx).userHome))
}
