import { join } from 'node:path'
import { errorMessage } from '@dsh-keel/dsh-common'
import { displayPath, fail } from '../problems.ts'
import { readText } from './document.ts'
import { isMapping } from './values.ts'

/** The parts of a profile's or a bundle's `package.json` that matter here. */
export interface Manifest {
  name?: string
  version?: string
  main?: string
  exports?: unknown
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: string[] }; bundle?: { patch?: string } }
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
