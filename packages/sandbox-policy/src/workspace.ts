import { writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { errorMessage } from '@dsh-keel/dsh-common'
import type { BoundFolder, RefusedChange } from '@dsh-keel/dsh-sandbox'
import { covers, entryAt, exists, readSmallFile, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { atFixedPath, moveAside, removeTree } from './entries.ts'
import { changesDelivered } from './folder-watcher.ts'
import { GitCopy, type CopyOwner, type CopyRules } from './git/copy.ts'
import { hasListed, withListed } from './git/fixed-files.ts'
import { NewRepository } from './git/new-repository.ts'
import { isBareRepository, repositoryAt } from './git/repository.ts'
import { makeFolder, readRegular, versionAt, writeLocked } from './git/transfer.ts'
import { MAX_SCANNED_FOLDERS, WorkspaceScan } from './workspace-scan.ts'

/** How soon a change is published while its command is still running. */
const PUBLISH_DELAY_MS = 100
/** How long the end of a command waits for the user's own git to release a lock. */
const LOCK_WAIT_MS = 2000

/** Follows one set of writable folders while commands run in them: their repositories, old and new. */
export class Workspace {
  readonly #roots: readonly string[]
  readonly #warn: (message: string) => void
  readonly #scan: WorkspaceScan
  readonly #copies = new Map<string, GitCopy>()
  readonly #made = new Map<string, NewRepository>()
  /** The text of each `.git` file, as last accepted. */
  readonly #pointers = new Map<string, string>()
  /** The `.git` folders that are the user's, or that have been checked and are guarded like the user's. */
  readonly #known = new Set<string>()
  /** The git folders whose real exclude file lists stand-ins, and those stand-ins. */
  readonly #excluding = new Map<string, readonly string[]>()
  #refused: RefusedChange[] = []
  #running = 0
  #promoted = 0
  #timer: NodeJS.Timeout | undefined
  #warned = false

  readonly #owner: CopyOwner = {
    isWritable: (path) => this.#roots.some((root) => covers(root, realPath(path))),
    isHarmlessRemote: (path) => this.#adoptRemote(realPath(path)),
    refuse: (change) => void this.#refused.push(change),
    onChange: () => {
      this.#timer ??= setTimeout(() => this.#catchUpQuietly(), PUBLISH_DELAY_MS).unref()
    },
  }

  constructor(roots: readonly string[], warn: (message: string) => void) {
    this.#roots = roots
    this.#warn = warn
    this.#scan = new WorkspaceScan(roots, this.#owner.onChange)
    for (const path of this.#scan.dotGits) {
      if (entryAt(path)?.isFile()) this.#pointers.set(path, readSmallFile(path) ?? '')
      else this.#known.add(path)
    }
  }

  /** Differs whenever the layout may have to. */
  get revision(): string {
    const copies = [...this.#copies.values()].map((copy) => (copy.intact ? copy.revision : 'gone'))
    return `${this.#scan.revision}:${this.#promoted}:${copies.join()}`
  }

  get mixedFiles(): ReadonlySet<string> {
    return this.#scan.mixedFiles
  }

  /** The checkouts below the roots. */
  get checkouts(): string[] {
    return [...this.#scan.dotGits].map((path) => dirname(path))
  }

  /** Whether a command made this git folder, so that it is checked rather than mounted over. */
  isNew(gitDir: string): boolean {
    return [...this.#made.keys()].some((made) => covers(made, gitDir))
  }

  /** The mounts that give commands a copy of `gitDir`, or nothing if no copy can be made. */
  bindsFor(gitDir: string, rules: CopyRules): BoundFolder[] | undefined {
    let copy = this.#copies.get(gitDir)
    try {
      if (copy?.intact) copy.setRules(rules)
      else {
        copy?.close()
        this.#copies.delete(gitDir)
        this.#copies.set(gitDir, (copy = new GitCopy(gitDir, rules, this.#owner)))
      }
      return copy.binds()
    } catch (error) {
      this.#warn(`${gitDir} is read-only to commands, because no copy could be made in it: ${errorMessage(error)}`)
      return undefined
    }
  }

  /** Keeps the user's own git, too, from committing the empty files that stand in for missing ones. */
  excludeStandIns(gitDir: string, paths: readonly string[]): void {
    if (paths.length === 0 && !this.#excluding.delete(gitDir)) return
    if (paths.length > 0) this.#excluding.set(gitDir, paths)
    const file = join(gitDir, 'info/exclude')
    try {
      if (!exists(dirname(file))) makeFolder(dirname(file))
      const version = versionAt(file)
      const content = version ? readRegular(file).bytes : Buffer.alloc(0)
      const wanted = withListed('info/exclude', content, paths)
      if (!wanted.equals(content)) writeLocked(file, version, wanted, 0o644)
    } catch (error) {
      this.#warn(`Git could not be told to ignore ${paths.join(', ')}: ${errorMessage(error)}`)
    }
  }

  async settle(moment: 'before' | 'after'): Promise<RefusedChange[]> {
    await changesDelivered()
    if (moment === 'before' && this.#running === 0) for (const made of this.#made.values()) made.accept()
    try {
      if (moment === 'after') await this.#removeEmptied()
      this.#catchUp(false)
      if (moment === 'after') await this.#finishCommand()
    } finally {
      this.#running = Math.max(0, this.#running + (moment === 'before' ? 1 : -1))
    }
    if (this.#scan.incomplete && !this.#warned) {
      this.#warned = true
      this.#warn(
        `The workspace has more than ${MAX_SCANNED_FOLDERS} folders. Nested repositories and .env files in the deepest ones are not protected: name them in readOnlyPaths or hiddenPaths.`,
      )
    }
    return moment === 'before' ? [] : this.#refused.splice(0)
  }

  close(): void {
    this.#catchUpQuietly()
    for (const gitDir of this.#excluding.keys()) this.excludeStandIns(gitDir, [])
    for (const copy of this.#copies.values()) copy.close()
    this.#scan.close()
    clearTimeout(this.#timer)
  }

  /**
   * A command cannot delete the mount points in a git folder, so `rm -rf` leaves a repository without its objects.
   * This finishes the job for a nested one. A root's own keeps its hooks and settings, since the user runs git there.
   */
  async #removeEmptied(): Promise<void> {
    for (const [gitDir, copy] of this.#copies) {
      const checkout = dirname(gitDir)
      const isNested = basename(gitDir) === '.git' && !this.#roots.includes(checkout)
      if (!isNested || !copy.emptied || !this.#owner.isWritable(checkout)) continue
      try {
        removeTree(gitDir)
      } catch (error) {
        this.#warn(`What a command left of ${gitDir} could not be removed: ${errorMessage(error)}`)
        continue
      }
      copy.close()
      this.#copies.delete(gitDir)
      this.#excluding.delete(gitDir)
      const message = `${gitDir} could not be deleted while the command ran, and has been deleted now. Run the command again to do the rest.`
      this.#refused.push({ path: gitDir, message, completed: true })
      await changesDelivered()
    }
  }

  async #finishCommand(): Promise<void> {
    for (const [gitDir, made] of this.#made) {
      this.#refused.push(...made.check(this.#owner))
      const isTopLevel = this.#roots.includes(dirname(gitDir)) && gitDir.endsWith('/.git')
      if (exists(gitDir) && !isTopLevel) continue
      this.#made.delete(gitDir)
      if (exists(gitDir)) this.#known.add(gitDir)
      this.#promoted++
    }
    for (const [path, copy] of this.#copies) {
      for (let waited = 0; copy.waiting && waited < LOCK_WAIT_MS; waited += PUBLISH_DELAY_MS) {
        await sleep(PUBLISH_DELAY_MS)
        copy.sync()
      }
      if (!copy.waiting) continue
      const message = `Some changes have not reached ${path} yet (${copy.waiting}). They are kept, and tried again with each command.`
      this.#refused.push({ path, message })
    }
  }

  #catchUpQuietly(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    try {
      this.#catchUp(true)
    } catch (error) {
      this.#warn(`The repositories of the workspace could not be checked: ${errorMessage(error)}`)
    }
  }

  #catchUp(midCommand: boolean): void {
    const touched = this.#scan.update()
    for (const path of this.#known) if (!this.#scan.dotGits.has(path)) this.#known.delete(path)
    for (const copy of this.#copies.values()) copy.sync(midCommand)
    for (const [gitDir, paths] of this.#excluding) {
      // Another run in this repository removes the list when it ends.
      if (!hasListed(readSmallFile(join(gitDir, 'info/exclude')) ?? '')) this.excludeStandIns(gitDir, paths)
    }
    for (const path of touched) this.#checkDotGit(path)
  }

  /** A `.git` that appears while no command runs is the user's. One that a command makes must lead nowhere unchecked. */
  #checkDotGit(path: string): void {
    const [stats, before] = [entryAt(path), this.#pointers.get(path)]
    if (!stats || (stats.isDirectory() && this.#known.has(path))) return
    const byUser = this.#running === 0 && before === undefined
    if (stats.isDirectory()) {
      this.#pointers.delete(path)
      if (byUser && !this.#made.has(path)) this.#known.add(path)
      else if (!this.#made.has(path)) this.#made.set(path, new NewRepository(path))
      return
    }
    const text = stats.isFile() ? readSmallFile(path) : undefined
    // Git creates the file and then writes it.
    if (text === '' || (text !== undefined && text === before)) return
    const target = repositoryAt(dirname(path))?.gitDir
    if (byUser || (text !== undefined && target !== undefined && this.#isGuarded(target))) {
      if (text !== undefined) this.#pointers.set(path, text)
      return
    }
    if (before === undefined && text !== undefined && target !== undefined && isBareRepository(target)) {
      this.#pointers.set(path, text)
      return void this.#made.set(target, new NewRepository(target))
    }
    const moved = moveAside(path)
    if (before !== undefined) atFixedPath(path, (fixed) => writeFileSync(fixed, before, { flag: 'wx' }))
    this.#refused.push({
      path,
      message: `${path} would have led git to unchecked settings, and was moved to ${moved}.`,
    })
  }

  /** A repository in the workspace may become a remote, since it is checked from then on like any that a command made. */
  #adoptRemote(path: string): boolean {
    const gitDir = isBareRepository(path) ? path : repositoryAt(path)?.commonDir
    if (gitDir === undefined) return false
    if (!this.#isGuarded(gitDir) && !this.#roots.includes(gitDir)) this.#made.set(gitDir, new NewRepository(gitDir))
    return true
  }

  /** Whether commands cannot plant anything in a git folder, or it is checked after each of them. */
  #isGuarded(gitDir: string): boolean {
    const isPartOf = (top: string): boolean =>
      covers(top, gitDir) && /^(?:\/(?:modules|worktrees)\/.+)?$/.test(gitDir.slice(top.length))
    return (
      !this.#owner.isWritable(gitDir) || [...this.#known, ...this.#made.keys(), ...this.#copies.keys()].some(isPartOf)
    )
  }
}
