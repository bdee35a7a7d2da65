import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, isInside, placesOf } from '@dsh-keel/dsh-common'
import type { Skill } from '@dsh-keel/dsh-skill'
import { INSTRUCTION_FILE_NAMES, instructionsIn } from '@dsh-keel/dsh-skill/instructions'
import { foldersFromRoot } from '@dsh-keel/dsh-skill/project-files'
import { findSetupFiles } from './layout.ts'
import { readSetup, type Finding, type TrustOptions } from './setup.ts'

export type { Finding }

/** Parts of Claude Code's set-up that Keel has no use for. */
const UNUSED_FOLDERS = ['.claude/agents', '.claude/hooks', '.claude/output-styles', '.claude/rules']

/** What the project of a booted host has, and whether each part is used. */
export async function describeProject(ctx: Context, options: TrustOptions): Promise<Finding[]> {
  const places = placesOf(ctx)
  const folders = foldersFromRoot(places.cwd)
  const unused = UNUSED_FOLDERS.map((name) => join(folders[0], name)).filter((path) => existsSync(path))
  let setup: Finding[]
  try {
    setup = readSetup(findSetupFiles(places), places, options).findings
  } catch (error) {
    setup = [{ path: folders[0], state: 'skipped', note: errorMessage(error) }]
  }
  return [
    ...instructions(ctx, folders),
    ...(await skills(ctx, places.cwd, folders[0])),
    ...setup,
    ...unused.map((path): Finding => ({ path, state: 'skipped', note: 'Keel does not read this folder' })),
  ]
}

function instructions(ctx: Context, folders: readonly string[]): Finding[] {
  const seen = new Set<string>()
  return folders.flatMap((folder) => {
    const findings: Finding[] = []
    const [chosen, ...others] = INSTRUCTION_FILE_NAMES.map((name) => join(folder, name)).filter((path) =>
      existsSync(path),
    )
    const warn = (note: string): void => void findings.push({ path: chosen ?? folder, state: 'skipped', note })
    const used = instructionsIn(ctx, folder, { root: folders[0], seen, warn })
    findings.unshift(...used.map(({ path }): Finding => ({ path, state: 'used', note: 'instructions' })))
    for (const path of others.filter((each) => !seen.has(realpathSync(each)))) {
      findings.push({ path, state: 'skipped', note: 'another file of instructions in this folder comes first' })
    }
    return findings
  })
}

async function skills(ctx: Context, cwd: string, root: string): Promise<Finding[]> {
  const registry = ctx.get('skills')
  const findings: Finding[] = []
  // A skill that cannot be read is reported through the logger as the list is made.
  const stop = ctx.logger.exporter({
    levels: { default: 3 },
    export({ args }) {
      const [, path, note] = /^The skill (.+?) is left out: (.*)/s.exec(String(args.at(-1))) ?? []
      if (path && isInside(root, dirname(path))) findings.push({ path, state: 'skipped', note: note! })
    },
  })
  const listed = (await registry?.list({ cwd })) ?? []
  await stop()
  for (const { name, source } of listed.filter((skill) => skill.source.startsWith('project-'))) {
    const skill: Skill | undefined = await registry!.get(name, { cwd })
    const note = `${source.endsWith('commands') ? 'command' : 'skill'} /${name}`
    if (skill?.path) findings.push({ path: skill.path, state: 'used', note })
  }
  return findings
}
