import { isAbsolute } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { FsError } from '@dsh-keel/dsh-fs'
import { defineTool, ToolArgsError, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { exactPath } from '../access.ts'
import { byFolderThenName, ripgrep, WHOLE_PROJECT } from './ripgrep.ts'
import { MAX_ITEMS_FOR_PROGRAM, saveOverflow, scopeOf } from './scope.ts'
import { searchView } from './view.ts'

const MAX_PATHS = 100

const LISTING = {
  type: 'object',
  additionalProperties: false,
  properties: {
    root: { type: 'string', required: true },
    paths: { type: 'array', required: true, items: { type: 'string' } },
    total: { type: 'integer' },
    /** Where the paths past the cap are. */
    overflow: { type: 'string' },
  },
} as const

export function globTool(ctx: Context, timeoutMs: number): ToolDefinition {
  return defineTool({
    name: 'glob',
    description: `List files by name, up to ${MAX_PATHS}. Folders that git ignores are searched only if nothing else matches.`,
    parameters: {
      pattern: {
        type: 'string',
        required: true,
        description: 'A glob such as src/**/*.{ts,tsx}. One with no slash matches at any depth.',
      },
      path: { type: 'string', description: 'The folder to search. By default, the working folder.' },
    },
    output: {
      schema: LISTING,
      render(_args, { paths, total, overflow }) {
        const footer = overflow ? `\n\n(Showing ${paths.length} of ${total} paths. ${overflow})` : ''
        return [{ type: 'text', text: (paths.join('\n') || 'No files found') + footer }]
      },
      presentationMeta: (_args, { paths, total = paths.length }) => ({
        shape: 'paths',
        paths,
        truncated: total > paths.length,
        total,
      }),
    },
    prepareArguments: exactPath(ctx, 'path'),
    async execute(args, exec) {
      if (!args.pattern.trim()) throw new ToolArgsError(['pattern is empty; use * for every file'])
      const { root, pattern } = splitPattern(args.pattern, args.path || '.', placesOf(ctx).userHome)
      const scope = await scopeOf(ctx, root, exec)
      if (scope.file) throw new FsError(`"${root}" is a file, and path must be a folder.`, 'FS_NOT_DIRECTORY')

      // A glob that matches a folder's name overrides the ignore files, and these match every name.
      const filter = /^(\*\*\/)*\*{1,2}$/.test(pattern) ? [] : [`--glob=${pattern}`]
      const list = async (...flags: string[]): Promise<{ paths: string[]; complete: boolean }> => {
        const args = ['--files', ...flags, ...filter, ...WHOLE_PROJECT, '.']
        const request = { ...scope, args, timeoutMs, signal: exec.signal, listLinks: true }
        const { text, links, complete } = await ripgrep(ctx, request)
        const found = [...text.split('\0').slice(0, -1), ...links]
        if (links.length > 0) found.sort(byFolderThenName)
        return { paths: found.flatMap((path) => scope.show(path) ?? []), complete }
      }
      const unignored = await list()
      const { paths, complete } = unignored.paths.length > 0 ? unignored : await list('--no-ignore')

      const maxPaths = exec.parent ? MAX_ITEMS_FOR_PROGRAM : MAX_PATHS
      const overflow = paths.length > maxPaths ? await saveOverflow(paths.join('\n'), complete, exec) : undefined
      return { root, paths: paths.slice(0, maxPaths), total: paths.length, overflow }
    },
    presentCall: ({ pattern, path }) => ({
      card: 'generic',
      title: `Glob ${pattern}${path ? ` in ${path}` : ''}`,
      kind: 'search',
      rawInput: pattern,
    }),
    presentResult: searchView,
  })
}

/** ripgrep matches a glob only below the folder that it searches, so a pattern that starts elsewhere moves the search. */
function splitPattern(given: string, root: string, userHome: string): { root: string; pattern: string } {
  const pattern = expandTilde(given, userHome)
  if (!isAbsolute(pattern) && !pattern.startsWith('../')) return { root, pattern: pattern.replace(/^\.\//, '/') }
  const cut = pattern.lastIndexOf('/', pattern.search(/[*?[{]|$/))
  const folder = pattern.slice(0, cut) || '/'
  return { root: isAbsolute(folder) ? folder : `${root}/${folder}`, pattern: pattern.slice(cut) }
}
