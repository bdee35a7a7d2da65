import { HarnessError } from '@dsh-keel/dsh-common'

/** A place where a log cannot be read as it is. */
export interface Damage {
  /** Counts from 1, in the uncompressed text. */
  readonly line: number
  /** Completes "Line 7 …". */
  readonly problem: string
  /** The line is past a limit, and may be sound otherwise. */
  readonly tooLarge?: boolean
  /** The text of a line that is no JSON. */
  readonly text?: string
}

/** Throws to stop the reading, or returns to go on after the damage. */
export type OnDamage = (damage: Damage) => void

export class DamagedLogError extends HarnessError {
  constructor(path: string, { line, problem, tooLarge }: Damage, fix: string) {
    super(`${path}: line ${line} ${problem}. ${fix}`.trimEnd(), tooLarge ? 'SESSION_TOO_LARGE' : 'SESSION_CORRUPT')
  }
}

export function unsupportedVersion(path: string, version: number): HarnessError {
  const fix = version > 3 ? 'Open it with the newer program that wrote it.' : 'Open it with the program that wrote it.'
  const message = `${path} is a version ${version} session log, and Keel reads versions 0 and 3. ${fix} It was not changed.`
  return new HarnessError(message, 'SESSION_VERSION')
}

export const MIB: number = 1024 * 1024
