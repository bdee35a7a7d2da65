import type { Cli } from '../index.ts'
import { runAction } from '../options.ts'
import { build } from './author/build.ts'
import { create } from './author/new.ts'
import { test } from './author/test.ts'
import { check } from './check/index.ts'
import { add } from './install/add.ts'
import { list } from './install/list.ts'
import { remove } from './install/remove.ts'

export const usage = `Usage: dsh plugin COMMAND [--json]

Install (into --profile NAME, by default headless)
  add SPEC... [--allow-scripts]  From a registry name, a git URL, a tarball or a folder. link:FOLDER links it
  remove NAME...                 Uninstall, and stop applying the bundle
  list                           The profile's bundles and packages

Write
  new NAME                       Make a folder with a typed plugin, a test and a patch
  test [FILE|FOLDER]...          Run *.test.ts and *.test.js with Node's test runner. Nothing need be installed
  check PATH... [--with JSON]    Mount, unmount and remount a plugin. Reports leaks, bad schemas and misspelt
                                 events, and exits 1 on a finding. --with: the plugin's config
  build [FOLDER]                 Compile src/ to JavaScript in lib/, as \`npm pack\` does for a new plugin`

export function run(cli: Cli): Promise<number> {
  const aliases = { install: add, rm: remove, uninstall: remove, ls: list }
  return runAction(cli, 'plugin', { add, remove, list, new: create, test, check, build, ...aliases })
}
