import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { errorCode, errorMessage } from '@dsh-keel/dsh-common'
import type { BoundFolder, RefusedChange } from '@dsh-keel/dsh-sandbox'
import { covers, entriesOf, entryAt, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { stampOf } from '../entries.ts'
import { FolderWatcher } from '../folder-watcher.ts'
import { gitConfigWithoutSecrets } from '../secrets/formats.ts'
import { describeRefusedSettings, mergeConfig, type ConfigPlace } from './config.ts'
import { CopyFolder } from './copy-folder.ts'
import { IndexEditor, PATH_LISTS, withListed, type FixedFiles } from './fixed-files.ts'
import { isConfigFile, isHook, redirectsGit, staysBehind, withoutCommands } from './publish-rules.ts'
import * as transfer from './transfer.ts'
import { BusyError, FOLDER, OBJECT, readRegular, versionAt } from './transfer.ts'

/** What a copy needs from the workspace that it serves. */
export interface CopyOwner extends Omit<ConfigPlace, 'gitDir'> {
  onChange(): void
  refuse(change: RefusedChange): void
}

/** What the layout asks of a copy. */
export interface CopyRules {
  /** The fixed files of each checkout that has any, by the real path of its index. */
  readonly fixed: ReadonlyMap<string, FixedFiles>
  /** Paths, relative to a checkout, that git is to ignore. */
  readonly excluded: readonly string[]
  /** Real paths in the git folder that no command may change. */
  readonly frozen: readonly string[]
}

/** A path whose version on one side or both is not the agreed one. */
interface Difference {
  readonly path: string
  readonly real: string
  readonly copy: string
  readonly realChanged: boolean
  readonly copyChanged: boolean
}

/**
 * The copy of a git folder that commands work in. Git replaces its config by renaming, so a mount over that file would
 * break `push -u`, and no mount can forbid a file that does not exist yet. Commands therefore never get the real folder
 * at all, only its objects. Each side's changes are carried to the other, and those that tell git what to run are not.
 */
export class GitCopy {
  /** Counts the changes to settings, after which other paths may need protection. */
  revision = 0
  /** Why some changes are still waiting to be published. */
  waiting: string | undefined

  readonly #real: string
  readonly #folder: CopyFolder
  readonly #owner: CopyOwner
  readonly #watcher: FolderWatcher
  #rules: CopyRules
  #pending = new Set(['.'])
  #realStamp = ''
  #started = false
  #midCommand = false

  constructor(gitDir: string, rules: CopyRules, owner: CopyOwner) {
    this.#real = gitDir
    this.#folder = CopyFolder.claim(gitDir)
    this.#owner = owner
    this.#rules = rules
    this.#watcher = new FolderWatcher(() => owner.onChange(), true)
    this.sync()
    // The copy is watched only now that it is filled, or each file put there would be looked at again.
    const { files, agreed } = this.#folder
    this.#watcher.add(files)
    for (const [path, [, version]] of agreed) if (version === FOLDER) this.#watcher.add(`${files}/${path}`)
    this.#started = true
  }

  /** False once the repository, or the copy's folder in it, has been deleted or replaced. */
  get intact(): boolean {
    const { files, path } = this.#folder
    return exists(join(path, 'owner')) && realPath(files) === files && exists(files)
  }

  /** Whether a command has deleted all of the repository that it can, as `rm -rf` does, and nothing in it is frozen. */
  get emptied(): boolean {
    const isGone = (name: string): boolean => !exists(join(this.#folder.files, name))
    if (!this.#hasLostHead || this.#rules.frozen.length > 0) return false
    return isGone('refs') && isGone('config') && entriesOf(join(this.#real, 'objects')).length === 0 && this.intact
  }

  get #hasLostHead(): boolean {
    return this.#folder.agreed.has('HEAD') && !exists(join(this.#folder.files, 'HEAD'))
  }

  binds(): BoundFolder[] {
    const asItIs = (name: string, writable: boolean): BoundFolder[] => {
      const path = join(this.#real, name)
      return entryAt(path)?.isDirectory() ? [{ path, source: path, writable }] : []
    }
    return [
      { path: this.#real, source: this.#folder.files, writable: true },
      ...asItIs('objects', true),
      ...asItIs('hooks', false),
    ]
  }

  setRules(rules: CopyRules): void {
    if (rulesText(rules) === rulesText(this.#rules)) return
    this.sync()
    this.#rules = rules
    this.#pending.add('info')
    for (const path of this.#folder.agreed.keys()) if (basename(path) === 'index') this.#pending.add(path)
    this.sync()
  }

  /**
   * Carries over what has changed on either side. What git has locked is left for the next call.
   * @param midCommand A command may be running git, which fails if it finds a lock. What can wait is left as well.
   */
  sync(midCommand: boolean = false): void {
    // The command may be deleting the repository, and filling the copy again would hide that.
    if (midCommand && this.#hasLostHead) return
    const { files, agreed } = this.#folder
    const changed = this.#pending
    this.#pending = new Set()
    for (const path of this.#watcher.take())
      changed.add(relative(covers(files, path) ? files : this.#real, path) || '.')
    // A network file system reports no changes made by other machines, but most git commands touch the top folder.
    const stamp = stampOf(entryAt(this.#real))
    if (stamp !== this.#realStamp && changed.size === 0) changed.add('.')
    this.waiting = undefined
    this.#midCommand = midCommand
    if (changed.size === 0 || !exists(files)) return

    const differences = this.#differences(changed).filter(({ path, realChanged, copyChanged }) => {
      const canWait = midCommand && !realChanged && !copyChanged
      if (canWait) this.#pending.add(path)
      return !canWait
    })
    const losing = this.#losingChanges(differences)
    const failed: Difference[] = []
    for (const difference of inSafeOrder(differences)) {
      // A loose ref or object may go only once the pack that replaces it has arrived.
      const isRemoval = (difference.copyChanged ? difference.copy : difference.real) === ''
      if (isRemoval && failed.some(({ path }) => /(?:^|\/)(?:packed-refs$|objects\/)/.test(path))) {
        this.#pending.add(difference.path)
      } else if (!this.#carry(difference, losing, false)) failed.push(difference)
    }
    // The second try is for a file that takes the place of a folder, or the other way round.
    for (const difference of failed) this.#carry(this.#compare(difference.path) ?? difference, losing, true)
    if (differences.length > 0 || agreed.size === 0) this.#folder.save()
    this.#realStamp = stampOf(entryAt(this.#real))
  }

  close(): void {
    if (this.intact) {
      this.sync()
      this.#folder.release()
    }
    this.#watcher.close()
  }

  #differences(changed: ReadonlySet<string>): Difference[] {
    const { files, agreed } = this.#folder
    const seen = new Set<string>()
    /** @param sides Those on which no link lies above `path`. A command can put one in the copy, leading anywhere. */
    const visit = (path: string, sides: readonly string[]): void => {
      // A lock that is there before any command has run was left by one that was killed.
      const isStaleLock = !this.#started && path.endsWith('.lock') && sides.includes(files)
      if (isStaleLock) rmSync(join(files, path), { force: true, recursive: true })
      if (seen.has(path) || staysBehind(path)) return
      seen.add(path)
      const children = new Map<string, string[]>()
      for (const side of sides) {
        const folder = path === '.' ? side : `${side}/${path}`
        this.#watcher.remove(folder)
        if (!entryAt(folder)?.isDirectory()) continue
        if (this.#started || side !== files) this.#watcher.add(folder)
        for (const entry of entriesOf(folder)) {
          const needsVisit = entry.isDirectory() || entry.name.endsWith('.lock')
          children.set(entry.name, [...(children.get(entry.name) ?? []), ...(needsVisit ? [side] : [])])
        }
      }
      for (const [name, found] of children) visit(path === '.' ? name : `${path}/${name}`, found)
    }
    const start = (path: string): void => {
      const above = dirname(join(files, path))
      visit(path, realPath(above) === above ? [this.#real, files] : [this.#real])
    }
    // Without a HEAD the copy is no repository any more. That is never published: it is filled again.
    if (this.#hasLostHead) {
      for (const path of agreed.keys()) if (!exists(join(files, path))) agreed.delete(path)
      start('.')
    }
    for (const path of changed) start(path)
    if ([...changed].some((path) => path === '.' || agreed.get(path)?.[0] === FOLDER)) {
      for (const path of agreed.keys()) if (seen.has(dirname(path))) seen.add(path)
    }
    seen.delete('.')
    return [...new Set([...seen, 'info', ...PATH_LISTS.keys()])].flatMap((path) => this.#compare(path) ?? [])
  }

  #compare(path: string): Difference | undefined {
    const [real, copy] = [versionAt(`${this.#real}/${path}`), versionAt(`${this.#folder.files}/${path}`)]
    const [agreedReal = '', agreedCopy = '', madeFor = ''] = this.#folder.agreed.get(path) ?? []
    const outdated = (PATH_LISTS.has(path) || basename(path) === 'index') && madeFor !== this.#rulesFor(path)
    const [realChanged, copyChanged] = [real !== agreedReal, copy !== agreedCopy]
    if (!realChanged && !copyChanged && !outdated) return undefined
    return { path, real, copy, realChanged, copyChanged }
  }

  /** The rules that shape the copy of an index or of a list of paths, as text to compare. */
  #rulesFor(path: string): string {
    const paths = PATH_LISTS.has(path) ? this.#rules.excluded : this.#rules.fixed.get(join(this.#real, path))?.paths
    return paths?.join('\0') ?? ''
  }

  /**
   * Where both sides changed the same thing, the user's change stays. A checkout's HEAD and index count as one thing,
   * and so do the packed refs and the removal of loose ones. An editor refreshes the index all the time, so a change to
   * the index alone does not count against a command that also moved HEAD or staged something.
   */
  #losingChanges(differences: readonly Difference[]): (difference: Difference) => boolean {
    const byUser = new Set(differences.flatMap(({ path, realChanged }) => (realChanged ? path : [])))
    const clashing = new Set(differences.flatMap((each) => (each.realChanged && each.copyChanged ? each.path : [])))
    return ({ path, real, copy }) => {
      const folder = dirname(path)
      if (/(?:^|\/)(?:index|HEAD)$/.test(path) && !/(?:^|\/)(?:logs|refs)\//.test(path)) {
        return byUser.has(join(folder, 'HEAD')) || byUser.has(join(folder, 'logs/HEAD'))
      }
      const [, gitDir] = /^((?:.*?\/)?)refs\//.exec(path) ?? []
      if (!copy && gitDir !== undefined && clashing.has(`${gitDir}packed-refs`)) return true
      return clashing.has(path) && real !== '' && !/^config(?:\.worktree)?$/.test(basename(path))
    }
  }

  /** Returns false if the change should be tried again after the others. */
  #carry(difference: Difference, losing: (difference: Difference) => boolean, lastTry: boolean): boolean {
    const { path, real, copy, copyChanged } = difference
    try {
      if (real === copy && [FOLDER, OBJECT, ''].includes(real) && !PATH_LISTS.has(path)) this.#agree(path, real, copy)
      else if (!copyChanged) this.#copyIn(difference)
      else if (losing(difference)) this.#setAside(difference)
      else this.#publish(difference)
    } catch (error) {
      if (!lastTry) return false
      // A folder stays while the other side has something in it, and a file that has gone needs nothing.
      if (errorCode(error) === 'ENOTEMPTY' || versionAt(join(this.#folder.files, path)) !== copy) return true
      this.#pending.add(path)
      if (copyChanged) this.waiting = error instanceof BusyError ? error.message : `${path}: ${errorMessage(error)}`
    }
    return true
  }

  #agree(path: string, real: string, copy: string, text?: string): void {
    if (real || copy) this.#folder.agreed.set(path, text ? [real, copy, text] : [real, copy])
    else this.#folder.agreed.delete(path)
  }

  /** Makes the copy match the real folder at one path. */
  #copyIn({ path, real, copy }: Pick<Difference, 'path' | 'real' | 'copy'>): void {
    const [from, to] = [join(this.#real, path), join(this.#folder.files, path)]
    if (/(?:^|\/)(?:config[^/]*|hooks|gitdir)(?:\/|$)/.test(path)) this.revision++
    if (PATH_LISTS.has(path) && (real || this.#rules.excluded.length > 0) && !exists(dirname(to))) {
      transfer.makeFolder(dirname(to))
    }
    const isFile = real === '' ? this.#rulesFor(path) !== '' && PATH_LISTS.has(path) : entryAt(from)?.isFile()
    if (isFile && real !== OBJECT) {
      if (copy === FOLDER) transfer.removeEntry(to, copy)
      const source = real ? readRegular(from) : undefined
      const { bytes, text } = this.#forCommands(path, source?.bytes ?? Buffer.alloc(0))
      const mode = (source?.stats.mode ?? 0o644) & 0o777
      const written = transfer.writeLocked(to, copy === FOLDER ? '' : copy, bytes, mode, source?.stats)
      return this.#agree(path, stampOf(source?.stats), written, text)
    }
    if (real !== copy) {
      transfer.removeEntry(to, copy)
      if (real === FOLDER) transfer.makeFolder(to)
      else if (real === OBJECT) transfer.shareObject(from, to)
      else if (entryAt(from)?.isSymbolicLink()) transfer.copyLink(from, to)
    }
    this.#agree(path, real, versionAt(to))
  }

  #forCommands(path: string, bytes: Buffer): { bytes: Buffer; text?: string } {
    if (basename(path) === 'index')
      return { bytes: this.#editor(path)?.marked(bytes) ?? bytes, text: this.#rulesFor(path) }
    if (PATH_LISTS.has(path))
      return { bytes: withListed(path, bytes, this.#rules.excluded), text: this.#rulesFor(path) }
    if (!basename(path).startsWith('config') || !isConfigFile(path, bytes.toString())) return { bytes }
    const text = gitConfigWithoutSecrets(bytes.toString())
    return { bytes: Buffer.from(text), text }
  }

  #editor(path: string): IndexEditor | undefined {
    const index = join(this.#real, path)
    const fixed = this.#rules.fixed.get(index)
    return fixed && new IndexEditor(dirname(index), fixed, this.#folder.path)
  }

  /** Makes the real folder match the copy at one path, if that is safe. Otherwise it undoes the change to the copy. */
  #publish(difference: Difference): void {
    const { path, real, copy } = difference
    const [from, to] = [join(this.#folder.files, path), join(this.#real, path)]
    const undo = (why: string): void => {
      // The command may be halfway through something harmless, such as removing a whole submodule.
      if (this.#midCommand) return void this.#pending.add(path)
      this.#copyIn(difference)
      if (basename(path) !== 'index')
        this.#owner.refuse({ path: to, message: `The change to ${to} was undone: ${why}.` })
    }
    if (this.#rules.frozen.some((frozen) => covers(frozen, to))) return undo('it is protected from this workspace')

    const hook = isHook(this.#real, path) || isHook(this.#folder.files, path)
    const controls = hook || /^(?:config(?:\.worktree)?|commondir)$/.test(basename(path))
    if (copy === '') {
      // Hooks and settings go only together with their whole submodule or worktree.
      const gitDir = hook ? from.slice(0, from.lastIndexOf('/hooks')) : dirname(from)
      // The repository's own always stay, even if `rm -rf` has taken HEAD since this sync began.
      const stays = gitDir === this.#folder.files || exists(join(gitDir, 'HEAD'))
      if (controls && real !== FOLDER && stays && !/(?:^|\/)refs\//.test(path)) {
        return undo("git's hooks and settings cannot be removed")
      }
      if (path === 'HEAD') return undo('git needs it')
      transfer.removeEntry(to, real)
      return this.#agree(path, '', '')
    }
    if (copy === FOLDER) {
      if (controls && real && !/(?:^|\/)refs\//.test(path)) return undo("git's hooks and settings cannot be replaced")
      if (basename(path) === 'commondir' && !/(?:^|\/)refs\//.test(path)) return undo('git could not read it')
      transfer.removeEntry(to, real)
      transfer.makeFolder(to)
      return this.#agree(path, FOLDER, FOLDER)
    }
    if (hook) return undo('a hook would run outside the sandbox')
    if (!entryAt(from)?.isFile()) return undo('a git folder may hold only files and folders')
    if (copy === OBJECT) {
      transfer.shareObject(from, to)
      return this.#agree(path, OBJECT, OBJECT)
    }

    const { bytes, stats } = readRegular(from)
    const text = basename(path) === 'index' ? '' : bytes.toString()
    if (basename(path) !== 'index' && redirectsGit(path, text)) return undo('it would lead git to other settings')
    if (isConfigFile(path, text)) return this.#publishConfig({ ...difference, copy: stampOf(stats) }, text, undo)
    if (real === FOLDER) transfer.removeEntry(to, real)
    // Nothing is published as executable, so nothing can become a hook, wherever it lies.
    const mode = stats.mode & 0o666
    const written = transfer.writeLocked(to, real === FOLDER ? '' : real, this.#forUser(path, bytes), mode, stats)
    // An index that git has built anew has lost its marks, so the copy gets them again.
    if (this.#rulesFor(path)) this.#pending.add(path)
    this.#agree(path, written, stampOf(stats))
  }

  #forUser(path: string, bytes: Buffer): Buffer {
    const real = join(this.#real, path)
    if (PATH_LISTS.has(path)) return withListed(path, bytes, [])
    const editor = this.#editor(path)
    if (editor) return editor.unmarked(bytes, exists(real) ? readRegular(real).bytes : undefined)
    return withoutCommands(path, bytes)
  }

  #publishConfig({ path, real, copy }: Difference, wanted: string, undo: (why: string) => void): void {
    const file = join(this.#real, path)
    if (real && !entryAt(file)?.isFile()) return undo('it is not a regular file')
    const current = real ? readRegular(file) : undefined
    const [text, given = ''] = [current?.bytes.toString() ?? '', this.#folder.agreed.get(path)?.[2]]
    const { isWritable, isHarmlessRemote } = this.#owner
    let merged
    try {
      merged = mergeConfig(text, given, wanted, { gitDir: dirname(file), isWritable, isHarmlessRemote })
    } catch {
      return undo('the new text is not a usable config')
    }
    const mode = (current?.stats.mode ?? 0o644) & 0o666
    const isUnchanged = merged.text === text && (current !== undefined || merged.refused.length > 0)
    const written = isUnchanged ? real : transfer.writeLocked(file, real, Buffer.from(merged.text), mode)
    if (merged.refused.length > 0)
      this.#owner.refuse({ path: file, message: describeRefusedSettings(file, merged.refused) })
    this.revision++
    // If the copy cannot be brought up to date just now, the next call sees the real file as changed and tries again.
    this.#agree(path, merged.text === wanted ? written : 'outdated', copy, wanted)
    if (merged.text !== wanted) this.#copyIn({ path, real: written, copy })
  }

  /** Keeps the user's version of a path, and saves the command's where it can be found. */
  #setAside(difference: Difference): void {
    const { path, real, copy } = difference
    const from = join(this.#folder.files, path)
    const bytes = copy && entryAt(from)?.isFile() ? readRegular(from).bytes : undefined
    const same = real && real !== FOLDER && bytes?.equals(readRegular(join(this.#real, path)).bytes)
    const [, gitDir = '', name] = /^((?:.*?\/)?)(refs\/.+|packed-refs|HEAD)$/.exec(path) ?? []
    if (bytes && !same && name && !/(?:^|\/)logs\/$/.test(gitDir)) {
      // A ref is saved as a ref, so that its commits are never pruned.
      const isRef = name !== 'packed-refs' && /^[0-9a-f]{40,64}\n$/.test(bytes.toString())
      const saved = join(
        isRef ? 'refs/keel-conflicts' : 'keel-conflicts',
        String(Date.now()),
        name.replace('refs/', ''),
      )
      mkdirSync(dirname(join(this.#real, gitDir, saved)), { recursive: true })
      writeFileSync(join(this.#real, gitDir, saved), bytes)
      const message = `${path} was changed outside the sandbox at the same time, and that change was kept. The command's version is saved as ${saved} in ${join(this.#real, gitDir)}.`
      this.#owner.refuse({ path: join(this.#real, path), message })
    }
    this.#copyIn(difference)
  }
}

function rulesText({ fixed, excluded, frozen }: CopyRules): string {
  return JSON.stringify([[...fixed], excluded, frozen])
}

/** Objects come before the refs that name them, and removals last, so a kill at any point leaves nothing unreachable. */
function inSafeOrder(differences: readonly Difference[]): Difference[] {
  const rank = ({ path, real, copy, copyChanged }: Difference): number => {
    const version = copyChanged ? copy : real
    if (version === '') return 1e6 - path.length
    if (version === FOLDER) return path.length
    return version === OBJECT ? 1e4 : basename(path) === 'index' ? 3e4 : 2e4
  }
  return differences.toSorted((a, b) => rank(a) - rank(b))
}
