import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as lsp from '@dsh-keel/dsh-lsp'
import * as toolLsp from '@dsh-keel/dsh-lsp/tools'
import { start as startCoding } from '../../tool-fs/test/support.ts'

const installed = (path: string): string => realpathSync(join(import.meta.dirname, '..', path))

/** What npm would put in a project's `node_modules` for each real server. */
export const INSTALLS: Record<string, Record<string, string>> = {
  'TypeScript 7': { '.bin/tsc': installed('../../node_modules/typescript/bin/tsc') },
  'typescript-language-server': {
    '.bin/typescript-language-server': installed('node_modules/typescript-language-server/lib/cli.mjs'),
    '.bin/tsc': installed('node_modules/typescript-5/bin/tsc'),
    typescript: installed('node_modules/typescript-5'),
  },
  pyright: { '.bin/pyright-langserver': installed('node_modules/pyright/langserver.index.js') },
}

export function install(cwd: string, server: keyof typeof INSTALLS): void {
  for (const [name, target] of Object.entries(INSTALLS[server])) {
    const link = join(cwd, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(target, link)
  }
}

/** An agent with the stock tools in the real sandbox. An edit waits as long as it takes, so no test depends on timing. */
export async function start({ config = {}, toolConfig = {}, ...options } = {}) {
  const app = await startCoding({
    ...options,
    plugins: [
      [lsp, config],
      [toolLsp, { editWaitMs: 60_000, ...toolConfig }],
    ],
  })
  return {
    ...app,
    lsp: async (operation, file_path, line, at) =>
      (
        await app.ask('lsp', {
          operation,
          file_path,
          line,
          ...(typeof at === 'string' ? { symbol: at } : { character: at }),
        })
      ).text,
    /** What the result says after its usual first line. */
    async edit(file_path, old_string, new_string) {
      await app.ask('read', { file_path })
      const { text, code } = await app.ask('edit', { file_path, old_string, new_string })
      return code ?? text.split('\n').slice(1).join('\n')
    },
  }
}
