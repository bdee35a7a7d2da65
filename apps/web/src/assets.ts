import { readdir, readFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'

export interface Asset {
  type: string
  body: Uint8Array<ArrayBuffer>
}

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
}

/** The built page, by the path that a browser asks for. No path from a request ever reaches the file system. */
export async function loadAssets(): Promise<Map<string, Asset>> {
  const dir = new URL('../dist/assets/', import.meta.url)
  const assets = new Map<string, Asset>()
  try {
    for (const file of await readdir(dir)) {
      const type = TYPES[extname(file)]
      if (type) assets.set(file === 'index.html' ? '/' : `/${file}`, { type, body: await readFile(new URL(file, dir)) })
    }
  } catch (error) {
    const message = `The web page is not built (${errorMessage(error)}). In a checkout, run "pnpm --dir apps/web build:page".`
    throw new HarnessError(message, 'WEB_NOT_BUILT')
  }
  return assets
}
