import { chromium, type Browser } from 'playwright-core'
import { requireProgram } from './programs.ts'

/** They keep the browser itself off the network. */
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/** `DSH_TEST_CHROMIUM` names a browser that is not on `PATH`. */
export function requireChromium(): string | undefined {
  return process.env.DSH_TEST_CHROMIUM ?? requireProgram('chromium', 'chromium-browser', 'google-chrome')
}

export function launchChromium(executablePath: string): Promise<Browser> {
  return chromium.launch({ executablePath, args: FLAGS })
}
