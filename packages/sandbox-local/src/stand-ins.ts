import { mkdirSync, rmdirSync, statSync, unlinkSync, writeFileSync } from 'node:fs'
import { errorCode } from '@dsh-keel/dsh-common'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { exists, lineage } from '@dsh-keel/dsh-sandbox/paths'
import { Claims } from './claims.ts'

/** Failures that a command would meet too, or that mean the path is now there to be mounted. */
const CANNOT_CREATE = ['EACCES', 'EROFS', 'ENOTDIR', 'ENOENT', 'EEXIST']

/**
 * Empty files and folders that stand in for missing protected paths, since a mount needs something to cover.
 * Removing one also removes every mount over it, so only the last session that uses it does that.
 */
export class StandIns {
  readonly #claims: Claims
  readonly #used = new Map<string, () => void>()
  /** Grows with each release. A sandbox that was built before one must not take another command. */
  generation = 0

  constructor(tempRoot: string) {
    this.#claims = new Claims(tempRoot, 'stand-ins')
  }

  get isEmpty(): boolean {
    return this.#used.size === 0
  }

  provide({ readOnly }: SandboxLayout): void {
    const wanted = readOnly.filter(({ whenMissing }) => whenMissing === 'file' || whenMissing === 'folder')
    if (wanted.length === 0) return
    const claims = this.#claims.list()
    for (const { path, whenMissing } of wanted) {
      for (const step of lineage(path).reverse()) {
        const earlier = claims.filter((claim) => claim.path === step)
        const isMissing = !exists(step)
        if (!isMissing && earlier.length === 0) continue
        if (!this.#used.has(step)) this.#used.set(step, this.#claims.add(step))
        for (const claim of earlier) if (!claim.isLive) claim.release()
        if (isMissing) create(step, step === path && whenMissing === 'file')
      }
    }
  }

  /** Call only when the session has no process left that they must guard against. */
  release(): void {
    if (this.#used.size === 0) return
    for (const release of this.#used.values()) release()
    const stillUsed = this.#claims.livePaths()
    for (const path of [...this.#used.keys()].sort((a, b) => b.length - a.length)) {
      if (!stillUsed.has(path)) removeIfEmpty(path)
    }
    this.#used.clear()
    this.generation++
  }
}

function create(path: string, isFile: boolean): void {
  try {
    if (isFile) writeFileSync(path, '', { flag: 'wx' })
    else mkdirSync(path)
  } catch (error) {
    if (!CANNOT_CREATE.includes(errorCode(error) ?? '')) throw error
  }
}

function removeIfEmpty(path: string): void {
  try {
    const stat = statSync(path)
    if (stat.isDirectory()) rmdirSync(path)
    else if (stat.size === 0) unlinkSync(path)
  } catch {
    // Somebody outside the sandbox has removed it or put it to use.
  }
}
