import { dirname, join, relative } from 'node:path'
import type { BoundFolder, ProtectedPath } from '@dsh-keel/dsh-sandbox'
import { covers, entryAt, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { Workspace } from '../workspace.ts'
import type { FixedFiles } from './fixed-files.ts'
import {
  checkoutOf,
  controlPaths,
  findRepository,
  gitDirsIn,
  isBareRepository,
  References,
  repositoryAt,
} from './repository.ts'

/** Each copy takes three mounts. Further repositories, the deepest first, are read-only. */
const MAX_COPIED_REPOSITORIES = 50

/** The repositories that some writable folders hold or lie in, and what it takes to keep commands from planting code. */
export class GitProtection {
  /** The git folders of worktrees and submodules that are roots, which commits must be able to write. */
  readonly outsideGitDirs: string[] = []
  /** The paths outside the git folders that must stay as they are. */
  readonly referenced: ProtectedPath[] = []
  readonly configFiles: ReadonlySet<string>
  /** The top git folders that commands can reach. */
  readonly gitDirs: string[]
  readonly #roots: readonly string[]
  readonly #inner = new Map<string, string[]>()
  readonly #bare: string[]

  constructor(
    roots: readonly string[],
    workspace: Workspace | undefined,
    userConfigs: readonly string[],
    userHome: string,
  ) {
    this.#roots = roots
    const own = roots.flatMap((root) => findRepository(root) ?? [])
    for (const { checkout, commonDir, owned, hasPointer } of own) {
      // A root that is only a part of its checkout gets no writable git folder: git would record changes to the other
      // parts that it had failed to make.
      if (!roots.includes(checkout)) continue
      if (owned && !this.#inRoots(commonDir)) this.outsideGitDirs.push(commonDir)
      if (hasPointer || entryAt(join(checkout, '.git'))?.isSymbolicLink())
        this.referenced.push({ path: join(checkout, '.git') })
    }
    const all = [...own, ...(workspace?.checkouts ?? []).flatMap((checkout) => repositoryAt(checkout) ?? [])]
    const dirs = [...new Set(all.map(({ commonDir }) => commonDir))].filter(
      (dir) => exists(dir) && !workspace?.isNew(dir),
    )
    const tops: string[] = []
    for (const dir of dirs.sort((a, b) => a.length - b.length))
      if (!tops.some((top) => covers(top, dir))) tops.push(dir)
    this.gitDirs = tops.filter((dir) => this.#inRoots(dir) || this.outsideGitDirs.includes(dir))

    const references = new References(userHome)
    for (const top of tops) {
      this.#inner.set(top, gitDirsIn(top))
      for (const dir of this.#inner.get(top)!) references.addGitDir(dir, checkoutOf(dir) ?? dir)
    }
    for (const { checkout, gitDir, commonDir } of all) {
      // A relative hooks path starts at each worktree's own top folder.
      if (gitDir !== commonDir && !workspace?.isNew(commonDir)) references.addGitDir(commonDir, checkout)
    }
    for (const checkout of new Set([
      roots[0] ?? '/',
      ...own.map((each) => each.checkout),
      ...tops.map((top) => dirname(top)),
    ])) {
      for (const file of userConfigs) references.addConfig(file, checkout)
    }
    this.referenced.push(...references.paths, ...userConfigs.map((path) => ({ path, whenMissing: 'remove' as const })))
    this.configFiles = references.configFiles
    this.#bare = [...new Set([...roots, ...references.localRemotes])].filter(
      (dir) =>
        this.#inRoots(dir) && isBareRepository(dir) && !workspace?.isNew(dir) && !tops.some((top) => covers(top, dir)),
    )
  }

  /** The hooks and settings of the git folders that commands write directly, because they get no copy of them. */
  controlPaths(copied: boolean): ProtectedPath[] {
    return [...this.#bare, ...(copied ? [] : this.gitDirs.flatMap((top) => this.#inner.get(top)!))].flatMap(
      controlPaths,
    )
  }

  /**
   * Gives commands a copy of each git folder. Returns its mounts, and the git folders that got none.
   * @param fixed The real paths that commands cannot write.
   * @param unreal Those of them whose content, as commands see it, must never be committed.
   */
  mount(
    workspace: Workspace,
    fixed: readonly ProtectedPath[],
    unreal: ReadonlySet<string>,
  ): { binds: BoundFolder[]; uncopied: string[] } {
    const owned = fixed.flatMap((entry) => {
      if (this.gitDirs.some((top) => covers(top, entry.path)) || entry.path.endsWith('/.git')) return []
      const repository = findRepository(dirname(entry.path))
      if (!repository) return []
      const isStandIn = entry.whenMissing === 'file' && !entryAt(entry.path)?.size
      return { ...entry, ...repository, isStandIn, name: relative(repository.checkout, entry.path) }
    })
    const binds: BoundFolder[] = []
    const uncopied: string[] = []
    for (const [position, top] of this.gitDirs.entries()) {
      const mine = owned.filter(({ gitDir }) => covers(top, gitDir))
      const files = new Map<string, FixedFiles>()
      for (const { gitDir, checkout, name } of mine) {
        const index = join(gitDir, 'index')
        files.set(index, { checkout, paths: [...(files.get(index)?.paths ?? []), name] })
      }
      const atTop = mine.filter(({ commonDir }) => commonDir === top)
      workspace.excludeStandIns(
        top,
        atTop.flatMap(({ isStandIn, name }) => (isStandIn ? name : [])),
      )
      const rules = {
        fixed: files,
        excluded: atTop.flatMap(({ isStandIn, path, name }) => (isStandIn || unreal.has(path) ? name : [])),
        frozen: [...fixed.flatMap(({ path }) => (covers(top, path) ? path : [])), ...this.#otherCheckouts(top)],
      }
      const isReadOnly = position >= MAX_COPIED_REPOSITORIES || fixed.some(({ path }) => covers(path, top))
      const mounts = isReadOnly ? undefined : workspace.bindsFor(top, rules)
      if (mounts) binds.push(...mounts)
      else uncopied.push(top)
    }
    return { binds, uncopied }
  }

  /** The HEAD and index of each checkout that commands cannot write. They must not move without their files. */
  #otherCheckouts(top: string): string[] {
    return this.#inner.get(top)!.flatMap((dir) => {
      const checkout = checkoutOf(dir)
      if (checkout === undefined || !exists(checkout) || this.#inRoots(realPath(checkout))) return []
      return dir === top || this.#roots.some((root) => covers(dir, findRepository(root)?.gitDir ?? '/'))
        ? [join(dir, 'HEAD'), join(dir, 'index')]
        : [dir]
    })
  }

  #inRoots(path: string): boolean {
    return this.#roots.some((root) => covers(root, path))
  }
}
