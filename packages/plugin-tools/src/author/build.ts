import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { ActionArgs } from '@dsh-keel/dsh-command-line'
import { count, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { compileTypeScript, displayPath } from '@dsh-keel/dsh-loader'
import { BUILD_SCRIPT, isBuiltByDsh, readPackage } from '../manifest.ts'

const RELATIVE_IMPORT = /(\b(?:from|import)\s*\(?\s*['"]\.\.?\/[^'"\n]*\.m?)ts(?=['"])/g

export async function build(cli: Cli, { words }: ActionArgs): Promise<number> {
  const dir = resolve(words[0] ?? '.')
  if (!isBuiltByDsh(readPackage(dir)) || !existsSync(join(dir, 'src'))) {
    const needs = `a src folder, and "prepack": "${BUILD_SCRIPT}" among the scripts of its package.json`
    throw usageError(`This command replaces lib/ in ${dir}, so that folder needs ${needs}.`)
  }
  const files = compileSources(dir)
  // `npm pack` shares its stdout with this command, and scripts read the tarball's name from there.
  if (cli.json) cli.print(JSON.stringify({ files }))
  else cli.say(`Wrote ${count(files.length, 'file')} to ${displayPath(join(dir, 'lib'))}.`)
  return 0
}

/** Replaces `lib/` with `src/` as plain JavaScript, since Node loads no TypeScript from `node_modules`. */
export function compileSources(dir: string): string[] {
  const [src, lib] = [join(dir, 'src'), join(dir, 'lib')]
  const outputs = readdirSync(src, { recursive: true, encoding: 'utf8' })
    .filter((file) => statSync(join(src, file)).isFile() && !/\.(?:d|test)\.m?ts$/.test(file))
    .map((file) => ({
      source: join(src, file),
      target: join(lib, file.replace(/\.(m?)ts$/, '.$1js')),
      code: /\.m?ts$/.test(file) ? compileTypeScript(join(src, file), 'module') : undefined,
    }))
  rmSync(lib, { recursive: true, force: true })
  for (const { source, target, code } of outputs) {
    mkdirSync(dirname(target), { recursive: true })
    if (code === undefined) copyFileSync(source, target)
    else writeFileSync(target, code.replace(RELATIVE_IMPORT, '$1js'))
  }
  return outputs.map(({ target }) => target)
}
