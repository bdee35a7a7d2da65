import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { decodeText, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { DerivedCache } from '../cache.ts'
import { displayPath } from '../problems.ts'

export const TYPESCRIPT_FILE: RegExp = /\.[cm]?ts$/

// A hook that serves `require` cannot wait for `import()`, and the compilers are too large to load before they are needed.
const require = createRequire(import.meta.url)
const sucrase = (): typeof import('sucrase') => require('sucrase')
const amaro = (): typeof import('amaro') => require('amaro')

/** Turns a TypeScript file into JavaScript with the same line numbers. Imports that only name types are dropped. */
export function compileTypeScript(file: string, format: 'module' | 'commonjs', cache?: DerivedCache): string {
  const source = decodeText(readFileSync(file), file)
  const key = `${format}:${file}`
  if (!cache) return compile(source, file, format)
  return cache.get(key, source) ?? cache.set(key, source, compile(source, file, format))
}

function compile(source: string, file: string, format: 'module' | 'commonjs'): string {
  const strip = (code: string): string =>
    sucrase().transform(code, {
      transforms: format === 'module' ? ['typescript'] : ['typescript', 'imports'],
      disableESTransforms: true,
      preserveDynamicImport: true,
      injectCreateRequireForImportRequire: format === 'module',
    }).code
  try {
    const stripped = strip(source)
    // Sucrase drops a namespace with the values in it. Amaro compiles one, but is slower and moves lines.
    if (!/^\s*(?:export\s+)?namespace\s+[\w$.]+\s*\{/m.test(source)) return stripped
    return strip(amaro().transformSync(source, { mode: 'transform' }).code)
  } catch (error) {
    const line = (error as { loc?: { line: number } }).loc?.line
    const reason = errorMessage(error).replace(/ \(\d+:\d+\)$/, '')
    throw new HarnessError(`Syntax error at ${displayPath(file)}${line ? `:${line}` : ''}: ${reason}`, 'PLUGIN_SYNTAX')
  }
}
