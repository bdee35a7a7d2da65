// Which language servers there are, and where to look for them. This runs after each edit, so it starts nothing.
import { readFileSync, realpathSync } from 'node:fs'
import { delimiter, dirname, extname, join } from 'node:path'
import { isInside } from '@dsh-keel/dsh-common'
import { findExecutable } from '@dsh-keel/dsh-subprocess/process'
import type { FoundServer, ServerSpec } from './types.ts'

const languages = (table: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(table).flatMap(([id, ends]) => ends.split(' ').map((end) => [`.${end}`, id])))

const TYPESCRIPT = languages({
  typescript: 'ts mts cts',
  typescriptreact: 'tsx',
  javascript: 'js mjs cjs',
  javascriptreact: 'jsx',
})
const PYRIGHT = {
  args: ['--stdio'],
  extensionToLanguage: languages({ python: 'py pyi' }),
  listedMessage: 'Found \\d+ source file|No source files found',
}
const NATIVE_TYPESCRIPT = { args: ['--lsp', '--stdio'], extensionToLanguage: TYPESCRIPT }

/** Of those that are installed equally near to a file, the first serves it. */
export const STOCK_SERVERS: Readonly<Record<string, ServerSpec>> = {
  tsc: { command: 'tsc', ...NATIVE_TYPESCRIPT },
  tsgo: { command: 'tsgo', ...NATIVE_TYPESCRIPT },
  'typescript-language-server': {
    command: 'typescript-language-server',
    args: ['--stdio'],
    extensionToLanguage: TYPESCRIPT,
    // The syntax server would answer from one file alone while the project loads.
    initializationOptions: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
  },
  basedpyright: { command: 'basedpyright-langserver', ...PYRIGHT },
  pyright: { command: 'pyright-langserver', ...PYRIGHT },
  gopls: { command: 'gopls', extensionToLanguage: languages({ go: 'go' }) },
}

const PROJECT_BINS = ['node_modules/.bin', '.venv/bin', 'venv/bin']

export function languageOf(
  { extensionToLanguage }: Pick<ServerSpec, 'extensionToLanguage'>,
  file: string,
): string | undefined {
  return extensionToLanguage[extname(file).toLowerCase()]
}

/** The folders in which a project installs programs, from the file's own folder up to the root. */
export function projectBins(file: string, root: string): string[] {
  const folders: string[] = []
  for (let dir = dirname(file); dir !== root && isInside(root, dir); dir = dirname(dir)) folders.push(dir)
  return [...folders, root].flatMap((dir) => PROJECT_BINS.map((bin) => join(dir, bin)))
}

/** The server for a file. One in the project comes before one on the PATH, since its version is the project's. */
export function findServer(
  servers: Readonly<Record<string, ServerSpec>>,
  file: string,
  root: string,
  searchPath: string = '',
): FoundServer | undefined {
  const candidates = Object.entries(servers).filter(([, spec]) => languageOf(spec, file))
  if (candidates.length === 0) return undefined
  for (const folders of [projectBins(file, root).join(delimiter), searchPath]) {
    for (const [id, spec] of candidates) {
      const command = findExecutable(spec.command, folders)
      if (command && (spec !== STOCK_SERVERS.tsc || hasServer(command, root))) return { ...spec, id, command }
    }
  }
  return undefined
}

/** `tsc` is a language server from TypeScript 7 on. npm links to the program, and pnpm puts a script beside the package. */
function hasServer(tsc: string, root: string): boolean {
  try {
    const real = realpathSync(tsc)
    const folder = real === tsc && isInside(root, tsc) ? join(tsc, '../../typescript') : join(real, '../..')
    return parseInt(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version) >= 7
  } catch {
    return false
  }
}
