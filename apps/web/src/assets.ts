import { readFile } from 'node:fs/promises'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { Content } from './http/messages.ts'

/** Nothing else is served, so no path from a request ever reaches the file system. */
const FILES = [
  { path: '/', file: 'index.html', type: 'text/html' },
  { path: '/page.js', file: 'page.js', type: 'text/javascript' },
  { path: '/page.css', file: 'page.css', type: 'text/css' },
  { path: '/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
]

/** The built page, by the path that a browser asks for. */
export async function loadAssets(): Promise<Map<string, Content>> {
  const dir = new URL('../dist/assets/', import.meta.url)
  const assets = new Map<string, Content>()
  try {
    for (const { path, file, type } of FILES) assets.set(path, { type, body: await readFile(new URL(file, dir)) })
  } catch (error) {
    const message = `The web page is not built (${errorMessage(error)}). In a checkout, run "pnpm --dir apps/web build:page".`
    throw new HarnessError(message, 'WEB_NOT_BUILT')
  }
  return assets
}
