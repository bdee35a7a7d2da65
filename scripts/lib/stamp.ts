// Turns a package of the workspace into what a registry should show.
import { readFileSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { Package } from './workspace.ts'

/** Where the sources of a release can be read. */
export interface Source {
  /** The web address of a repository on GitHub, or on a host with the same paths. */
  readonly url: string
  readonly tag: string
}

/** Code comes first in the pattern, so that nothing inside it counts as a link. */
const CODE_OR_RELATIVE_LINK = /^```[^]*?^```|`[^`\n]*`|(!?)\[([^\]]*)\]\((?![a-z]+:|#)([^)\s]+)\)/gm

/** Relative links lead nowhere on a registry. They become addresses, or with no `source`, paths to look up. */
export function resolveLinks(markdown: string, packagePath: string, source?: Source): string {
  return markdown.replace(CODE_OR_RELATIVE_LINK, (code, image: string, text: string, target?: string) => {
    if (!target) return code
    const path = posix.join(packagePath, target)
    if (!source) return `${text} (\`${path}\` in Keel's repository)`
    return `${image}[${text}](${source.url}/${image ? 'raw' : 'blob'}/${source.tag}/${path})`
  })
}

/** Rewrites the README and the manifest in place, so it is for a throwaway copy. */
export function stamp({ dir, path, manifest }: Package, source?: Source): void {
  const readme = join(dir, 'README.md')
  writeFileSync(readme, resolveLinks(readFileSync(readme, 'utf8'), path, source))
  const repository = source && { type: 'git', url: `git+${source.url}.git`, directory: path }
  writeFileSync(join(dir, 'package.json'), `${JSON.stringify({ ...manifest, repository }, null, 2)}\n`)
}
