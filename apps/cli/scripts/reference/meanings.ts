// A setting's meaning is the comment above its key, in an interface whose name ends in `Config` or in the schema itself.
// Schemastery's `description` would do too, but every call of it copies the schema, and so slows each start.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGES, readPackageJson } from '../packages.ts'

const DECLARATION =
  /^( *)(?:export )?(?:interface \w*Config\b|(?:static |readonly |const )+\w*(?:Config|Limits)\b).*\{\n([^]*?)^\1\}/gm
const COMMENTED_KEY = /\/\*\*((?:(?!\*\/)[^])*)\*\/\n *(?:readonly )?(\w+)\??:/g

/** The meanings that a plugin's own file gives, then those of its package, then those of the `config.ts` that it builds on. */
export function meaningsFor(file: string, packageDir: string): Map<string, string> {
  const { dependencies = {} } = readPackageJson(packageDir)
  const shared = PACKAGES.filter(({ manifest }) => manifest.name in dependencies).flatMap(({ dir }) => sourcesOf(dir))
  const meanings = new Map<string, string>()
  for (const path of [file, ...sourcesOf(packageDir), ...shared.filter((path) => path.endsWith('/src/config.ts'))]) {
    for (const [, , body] of readFileSync(path, 'utf8').matchAll(DECLARATION)) {
      for (const [, comment, key] of body!.matchAll(COMMENTED_KEY)) {
        if (!meanings.has(key!)) meanings.set(key!, comment!.replace(/\s*\n\s*\*?\s*/g, ' ').trim())
      }
    }
  }
  return meanings
}

function sourcesOf(packageDir: string): string[] {
  const files = readdirSync(join(packageDir, 'src'), { recursive: true, encoding: 'utf8' })
  return files
    .filter((file) => file.endsWith('.ts'))
    .sort()
    .map((file) => join(packageDir, 'src', file))
}
