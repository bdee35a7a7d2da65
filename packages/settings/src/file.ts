import { unwatchFile, watchFile } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, placesOf, withFileLock } from '@dsh-keel/dsh-common'
import { canonicalizeWatchPath } from '@dsh-keel/dsh-common/home-paths'
import { readSections, writeSection } from './document.ts'
import { SettingsProvider } from './provider.ts'
import type { Section } from './types.ts'

const POLL_MS = 500

/** Keeps the settings in `$DSH_HOME/settings.yaml`, and takes in what an editor or another process writes there. */
export class FileSettingsProvider extends SettingsProvider {
  readonly writable = true
  private readonly path: string

  constructor(ctx: Context) {
    super(ctx)
    const path = (this.path = join(placesOf(ctx).home, 'settings.yaml'))
    const refresh = (): void =>
      void this.exclusively(async () => {}).catch((error) => ctx.logger.warn('%s', errorMessage(error)))
    // Polling sees a file that does not exist yet, that is replaced by a rename, or that is a link.
    ctx.effect(() => {
      watchFile(path, { persistent: false, interval: POLL_MS }, changed)
      return () => unwatchFile(path, changed)
    }, 'settings file')
    function changed(now: { mtimeMs: number }, before: { mtimeMs: number }): void {
      if (now.mtimeMs || before.mtimeMs) refresh()
    }
  }

  override get documentPath(): string {
    return this.path
  }

  override async prepareDocument(): Promise<string> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 })
    await writeFile(this.path, '', { flag: 'a', mode: 0o600 })
    return this.path
  }

  protected load(): Promise<Section> {
    return readSections(this.path)
  }

  protected persist(ns: string, section: Section): Promise<void> {
    return writeSection(this.path, ns, section)
  }

  protected override async exclusively(write: () => Promise<void>): Promise<void> {
    await withFileLock(await canonicalizeWatchPath(this.path), async () => {
      this.publish(await this.load())
      await write()
    })
  }
}

export default FileSettingsProvider
