import { defineAction, type Command } from '@dsh-keel/dsh-command-line'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { build } from './author/build.ts'
import { create } from './author/new.ts'
import { test } from './author/test.ts'
import { check } from './check/index.ts'
import { add } from './install/add.ts'
import { list } from './install/list.ts'
import { remove } from './install/remove.ts'
import { update } from './install/update.ts'

/** Upstream hands these to pnpm, so plugins' instructions and plugin markets pass them. */
const PNPM_FLAGS = {
  workspaceRoot: { names: ['--workspace-root', '-w'], help: 'An option of pnpm, which has no effect here' },
  reporter: { value: 'NAME', help: 'An option of pnpm, which has no effect here' },
} as const

const ADD_FLAGS = {
  allowScripts: { help: "Run the packages' install scripts" },
  force: { help: 'Install a plugin even if it does not start' },
  ...PNPM_FLAGS,
} as const

export const command: Command<Cli> = {
  defaultAction: 'list',
  help: 'add, update, remove and list work on --profile NAME, by default on those of headless runs, the chat and the page.',
  actions: {
    add: defineAction({
      aliases: ['install'],
      words: 'SPEC...',
      needs: 'a registry name, a git URL, a tarball or a folder',
      help: 'Install from a registry name, a git URL, a tarball or a folder. link:FOLDER links it\nThe plugin is run once first, and not installed if it does not start',
      flags: ADD_FLAGS,
      run: (cli, { words, flags }) => add(cli, words, flags),
    }),
    update: defineAction({
      words: 'NAME[@VERSION]',
      needs: "a package's name. `dsh plugin list` shows them",
      help: 'Install a package again from where it came, or in that version, in the profiles that have it',
      flags: ADD_FLAGS,
      run: (cli, { words, flags }) => update(cli, words[0]!, flags),
    }),
    remove: {
      aliases: ['rm', 'uninstall'],
      words: 'NAME...',
      needs: "a package's name. `dsh plugin list` shows them",
      help: 'Uninstall, and stop applying the bundle',
      flags: PNPM_FLAGS,
      run: remove,
    },
    list: { aliases: ['ls'], help: "The profile's bundles and packages", run: list },
    new: {
      words: 'NAME',
      needs: 'a name, such as my-plugin',
      help: 'Make a folder with a typed plugin, a test and a patch',
      run: create,
    },
    test: {
      words: '[FILE|FOLDER]...',
      help: "Run *.test.ts and *.test.js with Node's test runner. Nothing need be installed",
      run: test,
    },
    check: defineAction({
      words: 'PATH...',
      needs: "a plugin's file or folder, such as `.`",
      help: 'Mount, unmount and remount a plugin\nReports leaks, bad schemas and misspelt events, and exits 1 on a finding',
      flags: { with: { value: 'JSON', help: "The plugin's config" } },
      run: (cli, { words, flags }) => check(cli, words, flags),
    }),
    build: {
      words: '[FOLDER]',
      help: 'Compile src/ to JavaScript in lib/, as `npm pack` does for a new plugin',
      run: build,
    },
  },
}
