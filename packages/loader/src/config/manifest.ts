import { join } from 'node:path'
import { errorMessage } from '@dsh-keel/dsh-common'
import { displayPath, fail } from '../problems.ts'
import { readText } from './document.ts'
import { isMapping } from './values.ts'

/** What a package tells the host about one of its modules, under `dsh.roles` in its `package.json`. */
export interface Role {
  /** It talks to the user and ends the process. Subcommands and `createHost` leave it out. */
  readonly frontEnd?: boolean
  /** This front end shows the rows that failed, so it starts even if one that the user added does not. */
  readonly showsFailures?: boolean
  /** It confines the agent, so a mistake in its row stops the run where another would only warn. */
  readonly policy?: boolean
  /** It holds the state of live sessions, so `--watch` does not restart it. A front end counts as one that does. */
  readonly holdsState?: boolean
  /** It is a model adapter. `--base-url` sets its `baseURL` if `--model` names one of these providers. */
  readonly providers?: readonly string[]
  /** A replay leaves it out, as it does every model adapter. */
  readonly notInReplay?: boolean
  /** Lists in its config that add up across patches, settings and flags, instead of being replaced. */
  readonly additive?: readonly string[]
  /** Limits one of those lists to the items that have these fields, as in `{ rules: { action: 'deny' } }`. */
  readonly additiveOnly?: Readonly<Record<string, Readonly<Record<string, unknown>>>>
  /** Upstream has no such stock row, so a plugin written for upstream may take its id, providers and commands. */
  readonly notUpstream?: boolean
  /** It is of no use twice: inserting it replaces the stock row, whatever the id. */
  readonly single?: boolean
  /** The services for which the stock row is needed. A run that uses none of them does not load it. */
  readonly onDemand?: readonly string[]
  /** With `onDemand`: it is loaded only for a row that cannot start without it. */
  readonly onlyIfRequired?: boolean
  /** With `onDemand`: loading it reads or writes files, so it stays idle for subcommands and the SDK too. */
  readonly costly?: boolean
}

/** The parts of a profile's or a bundle's `package.json` that matter here. */
export interface Manifest {
  name?: string
  version?: string
  main?: string
  exports?: unknown
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: string[] }; bundle?: { patch?: string }; roles?: Record<string, Role> }
}

/** Reads the `package.json` in a folder, or returns `undefined` if there is none. */
export function readManifest(dir: string): Manifest | undefined {
  const file = join(dir, 'package.json')
  const text = readText(file)
  if (text === undefined) return undefined
  let manifest: unknown
  try {
    manifest = JSON.parse(text)
  } catch (error) {
    fail(displayPath(file), `Invalid JSON: ${errorMessage(error)}`)
  }
  return isMapping(manifest) ? manifest : fail(displayPath(file), 'The file must hold a JSON object.')
}
