import {
  constants,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs'
import { join, resolve } from 'node:path'
import type { SandboxLayout, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { covers, entriesOf, exists, isFolder, linkTarget } from '@dsh-keel/dsh-sandbox/paths'
import type { RunFolder } from './run-folder.ts'
import { removeTree } from './temp-files.ts'

/** Where commands see the host's /tmp, read-only. */
const HOST_TMP = '/dev/host-tmp'
/** What running programs keep in /tmp under a fixed name. A command needs its own. */
const RUNTIME_NAME = /^(?:\.|tmux-|hsperfdata_|ssh-|systemd-private-|snap-private-tmp|node-compile-cache$)/
const MAX_LINKS = 1000
const MAX_COPIED_ENTRIES = 2000
const MAX_COPIED_BYTES = 64 * 1024 * 1024
const MAX_HOPS = 40

/** Whether commands get a /tmp of their own. They do not if the policy has its own rule for that folder. */
export function hasPrivateTmp(layout: SandboxLayout, policy: SandboxPolicy): boolean {
  return (
    ![...layout.writable, ...layout.hidden, policy.workspaceRoot].includes('/tmp') && linkTarget('/tmp') === undefined
  )
}

/**
 * A session's /tmp, which is a folder in its temp folder. What the user has in the host's /tmp appears in it as
 * links to a read-only view, and as a private copy once a command or a file tool names it. Commands can change the
 * folder at any moment, so this only ever creates, renames or unlinks its direct entries, which follows no link.
 */
export class PrivateTmp {
  readonly #path: string
  readonly #run: RunFolder
  /** The host's entries that have been linked. One that a command then removes stays removed. */
  readonly #linked = new Set<string>()
  /** The state of each copy, and of its original, when it was made. */
  readonly #copies = new Map<string, { original: string; copy: string | undefined }>()
  readonly #inPlace = new WeakMap<SandboxLayout, Set<string>>()
  #hostChangedAt = 0

  constructor(tempDir: string, run: RunFolder) {
    this.#path = join(tempDir, '.tmp')
    this.#run = run
  }

  /** Bubblewrap's arguments for /tmp. The mount in the temp folder keeps a command from swapping the folder. */
  mountArgs(layout: SandboxLayout, policy: SandboxPolicy): { args: string[]; binds: SandboxLayout['binds'] } {
    this.#create()
    const masks: string[] = []
    const inPlace: string[] = []
    for (const name of this.#keptInPlace(layout, policy)) {
      const path = join('/tmp', name)
      if (!exists(path)) continue
      if (linkTarget(join(this.#path, name)) !== undefined) unlinkSync(join(this.#path, name))
      masks.push(...(isFolder(path) ? ['--tmpfs'] : ['--ro-bind', '/dev/null']), join(HOST_TMP, name))
      inPlace.push('--ro-bind', path, path)
    }
    return {
      args: ['--ro-bind', '/tmp', HOST_TMP, ...masks, '--bind', this.#path, '/tmp', ...inPlace],
      binds: [{ path: this.#path, source: this.#path, writable: true }],
    }
  }

  /** Call before each command, with its text. */
  update(layout: SandboxLayout, policy: SandboxPolicy, text: string): void {
    const inPlace = this.#keptInPlace(layout, policy)
    const { mtimeMs } = lstatSync('/tmp')
    const isNamed = text.includes('/tmp')
    if (mtimeMs === this.#hostChangedAt && !isNamed) return
    this.#hostChangedAt = mtimeMs
    this.#create()
    const names = entriesOf('/tmp').flatMap((entry) => (entry.isSocket() || inPlace.has(entry.name) ? [] : entry.name))
    const present = new Set(names)
    for (const name of this.#linked) if (!present.has(name)) this.#unlink(name)
    for (const name of names) {
      if (isNamed && mentions(text, name)) this.#copy(name)
      else if (this.#linked.size < MAX_LINKS && !RUNTIME_NAME.test(name)) this.#link(name)
    }
  }

  /** Where the host has the file that commands know as `path`. Links are followed as a command would follow them. */
  hostPath(path: string, layout: SandboxLayout, policy: SandboxPolicy, hopsLeft: number = MAX_HOPS): string {
    if (covers(HOST_TMP, path)) return `/tmp${path.slice(HOST_TMP.length)}`
    const names = path.split('/').slice(2)
    if (this.showsHostFile(path, layout, policy)) return path
    this.#create()
    if (names[0]) this.#copy(names[0])
    for (let depth = 1; depth <= names.length && hopsLeft > 0; depth++) {
      const target = linkTarget(join(this.#path, ...names.slice(0, depth)))
      if (target === undefined) continue
      const next = resolve('/tmp', ...names.slice(0, depth - 1), target, ...names.slice(depth))
      return this.hostPath(next, layout, policy, hopsLeft - 1)
    }
    return join(this.#path, ...names)
  }

  /** Whether commands see the host's file at this path, rather than one of the session's own. */
  showsHostFile(path: string, layout: SandboxLayout, policy: SandboxPolicy): boolean {
    if (!covers('/tmp', path) || !hasPrivateTmp(layout, policy)) return true
    return this.#keptInPlace(layout, policy).has(path.split('/')[2] ?? '')
  }

  /** The entries of /tmp that hold a path of the layout, such as a workspace. They stay as the host has them. */
  #keptInPlace(layout: SandboxLayout, policy: SandboxPolicy): Set<string> {
    const { writable, hidden, substitutes } = layout
    const paths = (): string[] => [policy.workspaceRoot, ...writable, ...hidden, ...substitutes.keys()]
    const names =
      this.#inPlace.get(layout) ?? new Set(paths().flatMap((path) => /^\/tmp\/([^/]+)/.exec(path)?.[1] ?? []))
    this.#inPlace.set(layout, names)
    return names
  }

  #create(): void {
    const stat = lstatSync(this.#path, { throwIfNoEntry: false })
    if (stat?.isDirectory()) return
    if (stat) unlinkSync(this.#path)
    mkdirSync(this.#path)
  }

  #isLink(name: string): boolean {
    return linkTarget(join(this.#path, name)) === join(HOST_TMP, name)
  }

  #link(name: string): void {
    if (this.#linked.has(name)) return
    this.#linked.add(name)
    try {
      symlinkSync(join(HOST_TMP, name), join(this.#path, name))
    } catch {
      // The session has an entry of that name, which comes first.
    }
  }

  #unlink(name: string): void {
    this.#linked.delete(name)
    if (this.#isLink(name)) rmSync(join(this.#path, name), { force: true })
  }

  /** Copies the host's entry, unless the session has changed or removed its own. One that is too large gets a link. */
  #copy(name: string): void {
    const [source, target] = [join('/tmp', name), join(this.#path, name)]
    const earlier = this.#copies.get(name)
    const isFree = this.#isLink(name) || (!exists(target) && !this.#linked.has(name))
    if (!exists(source) || !(isFree || (earlier && earlier.copy === stateOf(target)))) return
    const original = stateOf(source)
    if (original === undefined) return this.#link(name)
    if (original === earlier?.original) return
    const [draft, replaced] = [this.#run.newPath(), this.#run.newPath()]
    try {
      const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true }
      cpSync(source, draft, { ...options, mode: constants.COPYFILE_FICLONE })
      const copy = stateOf(draft)
      if (exists(target)) renameSync(target, replaced)
      renameSync(draft, target)
      this.#linked.add(name)
      this.#copies.set(name, { original, copy })
    } catch {
      // It cannot all be read, or there is no room for it.
      this.#link(name)
    } finally {
      for (const path of [draft, replaced]) removeTree(path)
    }
  }

  /** Drops the copies that the session has not changed, so that a resumed session sees the user's newer files. */
  close(): void {
    for (const [name, { copy }] of this.#copies) {
      if (stateOf(join(this.#path, name)) === copy) removeTree(join(this.#path, name))
    }
  }
}

function mentions(text: string, name: string): boolean {
  const isWhole = (rest: string): boolean => !/^[\w.-]/.test(rest)
  return [name, name.replaceAll(' ', '\\ ')].some((form) => text.split(`/tmp/${form}`).slice(1).some(isWhole))
}

/** The names, sizes and times of a tree, or nothing if it is too large to copy, or holds more than our own files and links. */
function stateOf(root: string): string | undefined {
  const lines: string[] = []
  let bytes = 0
  try {
    for (const pending = ['']; pending.length > 0;) {
      const name = pending.pop()!
      const stat = lstatSync(root + name)
      if (stat.isDirectory()) pending.push(...readdirSync(root + name).map((child) => `${name}/${child}`))
      else if (!stat.isFile() && !stat.isSymbolicLink()) return undefined
      // Another user could change the tree while it is copied.
      if (stat.uid !== process.getuid?.()) return undefined
      lines.push(`${name} ${stat.mode} ${stat.isDirectory() ? '' : `${stat.size} ${stat.mtimeMs}`}`)
      bytes += stat.size
      if (lines.length + pending.length > MAX_COPIED_ENTRIES || bytes > MAX_COPIED_BYTES) return undefined
    }
  } catch {
    // It has gone, or cannot be read.
    return undefined
  }
  return lines.join('\0')
}
