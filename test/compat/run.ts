// Runs the probe plugins under a `dsh`, Keel's or upstream's, and returns what they saw.
import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

/** What the probes saw, by `probe: topic`. */
export type Observations = Record<string, unknown>

export interface Host {
  node: string
  bin: string
  /** Upstream resolves a plugin's imports from the plugin's own folder, so it needs its packages beside it. */
  modulesDir?: string
}

export async function runProbes({ node, bin, modulesDir }: Host): Promise<Observations> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-probes-')))
  try {
    const profile = join(root, 'dsh-home/profiles/probe')
    cpSync(join(import.meta.dirname, 'profile'), profile, { recursive: true })
    cpSync(join(import.meta.dirname, 'probes'), join(profile, 'probes'), { recursive: true })
    cpSync(join(import.meta.dirname, 'bundle'), join(profile, 'node_modules/probe-bundle'), { recursive: true })
    if (modulesDir) symlinkSync(modulesDir, join(root, 'node_modules'))
    for (const dir of ['work', 'home']) mkdirSync(join(root, dir))
    const env = {
      PATH: process.env.PATH,
      HOME: join(root, 'home'),
      DSH_HOME: join(root, 'dsh-home'),
      DSH_TELEMETRY_DISABLED: '1',
      PROBE_ROOT: root,
    }
    await promisify(execFile)(node, [bin, '--profile', 'probe'], { cwd: join(root, 'work'), env, timeout: 120_000 })
    return JSON.parse(readFileSync(join(root, 'seen.json'), 'utf8'))
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}
