import { existsSync, readdirSync, watch, type FSWatcher } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage, onAbort, placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type {} from './index.ts'
import { foldersFromRoot, readForModel } from './project-files.ts'
import { parseSkillFile } from './skill-file.ts'
import {
  BUNDLED_SKILL_RANK,
  type Skill,
  type SkillCandidate,
  type SkillLookup,
  type SkillProvider,
  type SkillProviderControl,
} from './types.ts'

export const name = 'skill-filesystem'
export const inject: string[] = ['skills']

export interface Config {
  /** The name under which these skills are registered. */
  providerName?: string
  /** With `false`, the project's and the home's usual folders of skills are not read. */
  includeDefaultRoots?: boolean
  /** More folders of skills. */
  customSkillDirs?: string[]
  /** A folder to use in place of Keel's home. */
  dshHome?: string
  /** A folder to use in place of `~/.agents`. */
  agentsHome?: string
  /** A folder of skills that every other one outranks. */
  bundledSkillDir?: string
  /** With `false`, skills that are added later are not noticed. */
  watch?: boolean
}

export const Config: Schema<Config> = Schema.object({
  providerName: Schema.string(),
  includeDefaultRoots: Schema.boolean(),
  customSkillDirs: Schema.array(Schema.string()),
  dshHome: Schema.string(),
  agentsHome: Schema.string(),
  bundledSkillDir: Schema.string(),
  watch: Schema.boolean(),
})

export function apply(ctx: Context, config: Config): void {
  ctx.skills.registerProvider((control) => new FileSystemSkillProvider(ctx, control, config))
}

interface Root {
  path: string
  source: string
  rank: number
}

/** The source of the files in `.claude/commands`, which are skills with looser rules. */
const COMMANDS = 'project-claude-commands'

/** Finds `<root>/<folder>/SKILL.md` and `<root>/<file>.md`. A broken skill gets one warning and is left out. */
export class FileSystemSkillProvider implements SkillProvider {
  readonly name: string
  readonly #ctx: Context
  readonly #control: SkillProviderControl
  readonly #config: Config
  readonly #warned = new Set<string>()
  readonly #rootsByFile = new Map<string, Root>()
  readonly #watchers = new Map<string, FSWatcher>()

  constructor(ctx: Context, control: SkillProviderControl, config: Config = {}) {
    this.name = config.providerName ?? 'filesystem'
    this.#ctx = ctx
    this.#control = control
    this.#config = config
    onAbort(control.signal, () => this.#unwatch())
  }

  async list({ cwd }: SkillLookup = {}): Promise<SkillCandidate[]> {
    const candidates: SkillCandidate[] = []
    for (const root of this.#roots(cwd)) {
      for (const path of this.#filesIn(root)) {
        this.#rootsByFile.set(path, root)
        const skill = await this.#read(path, root)
        if (skill) candidates.push({ ...skill, rank: root.rank, locator: { path, directory: dirname(path) } })
      }
    }
    return candidates
  }

  get(candidate: SkillCandidate): Promise<Skill | undefined> {
    const { path } = candidate.locator as { path: string }
    // A plugin may hand over a candidate of its own making, whose folder is then the root.
    const root = this.#rootsByFile.get(path)?.path ?? dirname(path)
    return this.#read(path, { path: root, source: candidate.source, rank: candidate.rank })
  }

  async dispose(): Promise<void> {
    this.#unwatch()
  }

  #roots(cwd: string | undefined): Root[] {
    const {
      includeDefaultRoots: defaults = true,
      customSkillDirs = [],
      dshHome,
      agentsHome,
      bundledSkillDir,
    } = this.#config
    const places = placesOf(this.#ctx)
    const project = defaults && cwd !== undefined && foldersFromRoot(resolve(cwd))[0]
    const at = (path: string | false | undefined, source: string, rank: number): Root[] =>
      path ? [{ path: resolve(places.cwd, expandTilde(path, places.userHome)), source, rank }] : []
    return [
      ...at(project && join(project, '.dsh/skills'), 'project-dsh', 100),
      ...at(project && join(project, '.agents/skills'), 'project-agents', 200),
      ...at(project && join(project, '.claude/skills'), 'project-claude', 210),
      ...at(project && join(project, '.claude/commands'), COMMANDS, 220),
      ...customSkillDirs.flatMap((path) => at(path, 'custom', 300)),
      ...at(defaults && join(dshHome ?? places.home, 'skills'), 'user-dsh', 400),
      ...at(defaults && join(agentsHome ?? (places.env.DSH_AGENTS_HOME || '~/.agents'), 'skills'), 'user-agents', 500),
      ...at(bundledSkillDir ?? (defaults && places.env.DSH_BUNDLED_SKILL_DIR), 'bundled', BUNDLED_SKILL_RANK),
    ]
  }

  #filesIn({ path: root, source }: Omit<Root, 'rank'>): string[] {
    this.#watch(root)
    try {
      if (source !== 'custom' && !existsSync(root)) return []
      return readdirSync(root, { withFileTypes: true })
        .flatMap((entry) => {
          const path = join(root, entry.name)
          // macOS leaves `._name.md` beside a file on some disks.
          if (/^(?:readme(?:\.[\w-]+)?\.md$|\._)/i.test(entry.name)) return []
          if (entry.name.endsWith('.md') && !entry.isDirectory()) return path
          if (source === COMMANDS) return entry.isDirectory() ? this.#filesIn({ path, source }) : []
          if (entry.isFile()) return []
          this.#watch(path)
          return join(path, 'SKILL.md')
        })
        .sort()
    } catch (error) {
      this.#warn(`The skill folder ${root} is left out: ${errorMessage(error)}`)
      return []
    }
  }

  async #read(path: string, root: Root): Promise<Skill | undefined> {
    const { source } = root
    try {
      const text = readForModel(this.#ctx, path, (message) => this.#warn(message))
      if (text === undefined) return undefined
      const resourceBase = { kind: 'directory', path: dirname(path) } as const
      const fileName = relative(root.path, path).replace(/(?:\/SKILL)?\.md$/, '')
      const skill = await parseSkillFile(text, fileName, source === COMMANDS)
      // The paths in a command start from the working folder, and not from its own.
      return { ...skill, source, provider: this.name, ...(source !== COMMANDS && { resourceBase }), path }
    } catch (error) {
      this.#warn(`The skill ${path} is left out: ${errorMessage(error).split(/:?\n/)[0]}`)
      return undefined
    }
  }

  /** Watches a folder or, until it exists, the place where its first missing part would appear. */
  #watch(folder: string): void {
    if (this.#config.watch === false || this.#control.signal.aborted || this.#watchers.has(folder)) return
    let [target, awaited]: [string, string?] = [folder]
    while (!existsSync(target)) [target, awaited] = [dirname(target), basename(target)]
    const changed = (): void => {
      // The next listing watches whatever is there by then.
      this.#unwatch()
      this.#control.invalidate()
    }
    try {
      const watcher = watch(target, { persistent: false }, (_type, file) => (!awaited || file === awaited) && changed())
      this.#watchers.set(folder, watcher.on('error', changed))
    } catch {
      // With no watch to be had, the skills that are there now still work.
    }
  }

  #unwatch(): void {
    for (const watcher of this.#watchers.values()) watcher.close()
    this.#watchers.clear()
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.#ctx.logger.warn('%s', message)
    this.#warned.add(message)
  }
}
