import { existsSync, readdirSync, watch, type FSWatcher } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage, onAbort } from '@dsh-keel/dsh-common'
import { expandHomePath, resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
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
  providerName?: string
  includeDefaultRoots?: boolean
  customSkillDirs?: string[]
  dshHome?: string
  agentsHome?: string
  bundledSkillDir?: string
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

/** Finds `<root>/<folder>/SKILL.md` and `<root>/<file>.md`. A broken skill gets one warning and is left out. */
export class FileSystemSkillProvider implements SkillProvider {
  readonly name: string
  readonly #ctx: Context
  readonly #control: SkillProviderControl
  readonly #config: Config
  readonly #warned = new Set<string>()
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
        const skill = await this.#read(path, root.source)
        if (skill) candidates.push({ ...skill, rank: root.rank, locator: { path, directory: dirname(path) } })
      }
    }
    return candidates
  }

  get(candidate: SkillCandidate): Promise<Skill | undefined> {
    return this.#read((candidate.locator as { path: string }).path, candidate.source)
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
    const project = defaults && cwd !== undefined && foldersFromRoot(resolve(cwd))[0]
    const at = (path: string | false | undefined, source: string, rank: number): Root[] =>
      path ? [{ path: resolve(expandHomePath(path)), source, rank }] : []
    return [
      ...at(project && join(project, '.dsh/skills'), 'project-dsh', 100),
      ...at(project && join(project, '.agents/skills'), 'project-agents', 200),
      ...customSkillDirs.flatMap((path) => at(path, 'custom', 300)),
      ...at(defaults && join(resolveDshHome(dshHome), 'skills'), 'user-dsh', 400),
      ...at(defaults && join(agentsHome ?? (process.env.DSH_AGENTS_HOME || '~/.agents'), 'skills'), 'user-agents', 500),
      ...at(bundledSkillDir ?? (defaults && process.env.DSH_BUNDLED_SKILL_DIR), 'bundled', BUNDLED_SKILL_RANK),
    ]
  }

  #filesIn({ path: root, source }: Root): string[] {
    this.#watch(root)
    try {
      if (source !== 'custom' && !existsSync(root)) return []
      return readdirSync(root, { withFileTypes: true })
        .flatMap((entry) => {
          const path = join(root, entry.name)
          if (entry.name.endsWith('.md') && !entry.isDirectory()) return path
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

  async #read(path: string, source: string): Promise<Skill | undefined> {
    try {
      const text = readForModel(this.#ctx, path)
      if (text === undefined) return undefined
      const resourceBase = { kind: 'directory', path: dirname(path) } as const
      return { ...(await parseSkillFile(text)), source, provider: this.name, resourceBase, path }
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
