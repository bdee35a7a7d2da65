import type { Places } from '@dsh-keel/dsh-common'
import { startChild } from './child.ts'

/** Hands a URL to the desktop. Failing to is only a warning, since the caller has printed the address. */
export async function openBrowser(url: string, env: Places['env'], warn: (text: string) => void): Promise<void> {
  const desktop = process.platform === 'darwin' ? 'open' : env.DISPLAY || env.WAYLAND_DISPLAY ? 'xdg-open' : undefined
  const program = env.BROWSER || desktop
  if (!program) return

  // Detached, so that Ctrl-C here does not close a browser that this has started.
  startChild([program, url], { detached: true, stdio: 'ignore', env })
    .on('error', () => warn(`${program} could not be started. Open the address in a browser yourself.`))
    .unref()
}
