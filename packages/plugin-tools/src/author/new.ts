import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { report, type ActionArgs } from '@dsh-keel/dsh-command-line'
import { HarnessError, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { displayPath, statOf } from '@dsh-keel/dsh-loader'
import { hostPackages } from '../install/host-packages.ts'
import { isPackageName } from '../manifest.ts'
import { FIRST_COMMANDS, templateFiles } from './template.ts'

export async function create(cli: Cli, { words }: ActionArgs): Promise<number> {
  const given = words[0]!
  const isScoped = given.startsWith('@')
  const dir = resolve(isScoped ? basename(given) : given)
  const name = isScoped ? given : basename(dir)
  if (
    !isPackageName(name) ||
    name !== name.toLowerCase() ||
    name === 'node_modules' ||
    hostPackages(cli.installation).has(name)
  )
    throw usageError(`"${name}" cannot be a plugin's name. Use lower-case letters, digits and hyphens.`)
  const existing = statOf(dir)
  if (existing && !(existing.isDirectory() && readdirSync(dir).every((file) => file === '.git')))
    throw new HarnessError(`${dir} already exists and is not an empty folder. Choose another name.`, 'ALREADY_EXISTS')

  const files = templateFiles(name, freeRowId(cli, basename(name)), cli.installation.version)
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, file)), { recursive: true })
    writeFileSync(join(dir, file), text)
  }
  // npm scripts and `npx dsh` then find this installation, even if it is not on PATH.
  mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true })
  symlinkSync(join(cli.installation.dist, '../bin/dsh.cjs'), join(dir, 'node_modules/.bin/dsh'))

  const steps = [`cd ${displayPath(dir)}`, ...FIRST_COMMANDS].map((command) => `  ${command}`)
  report(cli, { name, dir, files: Object.keys(files) }, [`Created ${name}. With no install and no key:`, ...steps])
  return 0
}

/** A plugin called `tools` must not take the id of the stock row. */
function freeRowId({ installation }: Cli, wanted: string): string {
  const entries = Object.values(installation.bundles)
    .flat()
    .flatMap(({ value }) => value as { insert?: { id: string }[] }[])
  const taken = ['offline-model', ...entries.flatMap(({ insert = [] }) => insert.map(({ id }) => id))]
  return taken.includes(wanted) ? `${wanted}-plugin` : wanted
}
