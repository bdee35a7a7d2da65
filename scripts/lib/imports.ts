import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseSync, Visitor } from 'oxc-parser'

export interface Import {
  /** Relative to the package. */
  readonly file: string
  readonly line: number
  readonly specifier: string
}

const SKIPPED_FOLDERS = new Set(['node_modules', 'dist', 'fixtures', '.turbo'])
const LOADING_CALL = /^(?:(?:require|createRequire\(import\.meta\.url\))(?:\.resolve)?|import\.meta\.resolve)$/

/** A worker thread's entry. It is the only kind of asset that imports libraries. */
export const isWorker = (file: string): boolean => /^assets\/[^/]+\.worker\.cjs$/.test(file)

/** The JavaScript and TypeScript files of a package, relative to it. */
export function codeFiles(dir: string, folder = ''): string[] {
  return readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return SKIPPED_FOLDERS.has(entry.name) ? [] : codeFiles(dir, path)
    if (folder.startsWith('assets')) return isWorker(path) ? [path] : []
    return /\.[cm]?[jt]sx?$/.test(entry.name) ? [path] : []
  })
}

/** Every module that a file names, also for its types alone, in an augmentation or to load it later. */
export function importsOf(dir: string, file: string): Import[] {
  const text = readFileSync(join(dir, file), 'utf8')
  const found: Import[] = []
  const add = (node: { start: number; value?: unknown } | null | undefined): void => {
    if (typeof node?.value !== 'string') return
    found.push({ file, line: text.slice(0, node.start).split('\n').length, specifier: node.value })
  }
  new Visitor({
    ImportDeclaration: (node) => add(node.source),
    ImportExpression: (node) => add(node.source),
    ExportAllDeclaration: (node) => add(node.source),
    ExportNamedDeclaration: (node) => add(node.source),
    TSImportType: (node) => add(node.source),
    TSModuleDeclaration: (node) => add(node.id),
    CallExpression: ({ callee, arguments: args }) => {
      if (LOADING_CALL.test(text.slice(callee.start, callee.end))) add(args[0])
    },
  }).visit(parseSync(file, text).program)
  return found
}
