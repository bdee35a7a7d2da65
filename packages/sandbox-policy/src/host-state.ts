import { rmSync } from 'node:fs'
import { processPlaces, randomUUID, sessionTempDir, type Places } from '@dsh-keel/dsh-common'
import type { SandboxLayout, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { realPath } from '@dsh-keel/dsh-sandbox/paths'
import { PROVIDER_KEYS } from './secrets/stores.ts'
import type { Workspace } from './workspace.ts'

/** What the policy service knows about its host. Each is asked again whenever it is needed. */
export interface HostFacts {
  places(): Places
  /** The variables that hold Keel's own keys. */
  keyNames(): readonly string[]
  /** The files of the configuration and of the plugins. */
  loadedFiles(): readonly string[]
  /** The mixed files that the user has chosen to show whole. */
  readablePaths(workspaceRoot: string): readonly string[]
  warn(message: string): void
}

export interface BuiltLayout {
  readonly layout: SandboxLayout
  /** The paths that the file tools may not write although they do not exist. */
  readonly secrets: readonly string[]
  /** The variables that commands need under this layout. */
  readonly environment: Readonly<Record<string, string>>
  /** The paths that it was made from, each with whether its content matters. */
  readonly inputs: ReadonlyMap<string, boolean>
  /** Equal for two layouts that one sandbox can serve. */
  readonly identity: string
}

/** A layout, and how to tell that it still holds. */
export interface CachedLayout extends Omit<BuiltLayout, 'inputs'> {
  /** Looks at the paths that it was made from. */
  inputState(): string
  /** The state of all that it was made from, at the time. */
  readonly state: string
}

/** What one host remembers between commands. */
export class HostState {
  readonly facts: HostFacts
  readonly layouts: Map<string, CachedLayout> = new Map()
  readonly workspaces: Map<string, Workspace> = new Map()
  /** Whether the back end has asked for a layout with mounts. */
  mounts = false
  /** What `facts.keyNames()` said when a layout was last taken. */
  keyNames: readonly string[] | undefined
  readonly #realRoots = new Map<string, string>()
  #privateFolder: string | undefined
  #sessionlessId: string | undefined

  constructor(facts: HostFacts) {
    this.facts = facts
  }

  /** Where a root really was when it was first named. A link that a command later puts in its place grants nothing. */
  realRoot(path: string): string {
    const real = this.#realRoots.get(path) ?? realPath(path)
    this.#realRoots.set(path, real).set(real, real)
    return real
  }

  /** A folder that no command can read, and that goes with the host. */
  get privateFolder(): string {
    return (this.#privateFolder ??= sessionTempDir(randomUUID()))
  }

  /** The id under which calls without a session have their temp folder. */
  get sessionlessId(): string {
    return (this.#sessionlessId ??= randomUUID())
  }

  close(): void {
    for (const workspace of this.workspaces.values()) workspace.close()
    this.workspaces.clear()
    this.layouts.clear()
    if (this.#privateFolder) rmSync(this.#privateFolder, { recursive: true, force: true })
    this.#privateFolder = undefined
    try {
      if (this.#sessionlessId) rmSync(sessionTempDir(this.#sessionlessId), { recursive: true, force: true })
    } catch {
      // A command has left something that cannot be deleted. It goes later, with the old temp folders.
    }
  }
}

/** A policy carries its host's state under this key, which survives `{ ...policy }` and stays out of JSON. */
export const HOST_STATE: unique symbol = Symbol('sandbox host state')

let processState: HostState | undefined

/** A policy that was written by hand, or by another policy service, belongs to no host and gets the process's state. */
export function stateOf(policy: SandboxPolicy): HostState {
  return (
    (policy as { [HOST_STATE]?: HostState })[HOST_STATE] ??
    (processState ??= new HostState({
      places: processPlaces,
      keyNames: () => PROVIDER_KEYS,
      loadedFiles: () => [],
      readablePaths: () => [],
      warn: (message) => process.emitWarning(message),
    }))
  )
}
