import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'

/** Hands a URL to the desktop. Failing to is no error, since the address has been printed. */
export async function openBrowser(ctx: Context, url: string): Promise<void> {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = placesOf(ctx).env
  const desktop = process.platform === 'darwin' ? 'open' : DISPLAY || WAYLAND_DISPLAY ? 'xdg-open' : undefined
  const program = BROWSER || desktop
  if (!program) return

  const { spawn } = await import('node:child_process')
  // Detached, so that Ctrl-C here does not close a browser that this has started.
  spawn(program, [url], { detached: true, stdio: 'ignore' })
    .on('error', () => ctx.logger.warn('%s could not be started. Open the address in a browser yourself.', program))
    .unref()
}
