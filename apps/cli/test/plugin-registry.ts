import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Scratch } from '../../../test/support/index.ts'

/** Writes a package into the workspace. With `tool`, it is a bundle whose one tool returns that expression. */
export function writePackage(box: Scratch, dir: string, manifest: object, tool?: string, head = ''): string {
  const { name } = manifest as { name: string }
  const bundle = tool && { dsh: { bundle: { patch: './cordis.patch.yml' } } }
  const plugin = `import { defineTool } from '@deepseek-ai/dsh-tools'
    export const inject = ['tools']
    export const apply = (ctx) => void ctx.tools.register(defineTool({
      name: '${name.replace(/.*\//, '')}', description: 'A probe.', parameters: {}, execute: async () => ${tool},
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    }))`
  box.write({
    [`${dir}/package.json`]: JSON.stringify({
      version: '1.0.0',
      type: 'module',
      main: 'index.js',
      ...bundle,
      ...manifest,
    }),
    [`${dir}/index.js`]: `${head}\n${tool ? plugin : `export default '${name}'`}`,
    [`${dir}/cordis.patch.yml`]: `- insert: [{ id: '${name}', name: '${name}' }]\n`,
  })
  return resolve(box.cwd, dir)
}

export function tarball(dir: string): string {
  execFileSync('tar', ['-czf', `${dir}.tgz`, '-C', join(dir, '..'), dir.split('/').at(-1)!])
  return `${dir}.tgz`
}

export function gitUrl(box: Scratch, dir: string): string {
  const script = 'git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm First'
  execFileSync('sh', ['-c', script], { cwd: dir, env: box.env })
  return `git+file://${dir}`
}

/** An npm registry on loopback, and a `dsh` that uses only that. */
export async function startRegistry(box: Scratch) {
  const files = new Map<string, string | Buffer>()
  const requests: string[] = []
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url!).slice(1)
    requests.push(path)
    if (path === 'never-answers') return void server.emit('stalled')
    response.writeHead(files.has(path) ? 200 : 404).end(files.get(path) ?? '{}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}/`
  const env = { npm_config_registry: url, npm_config_fetch_retries: '0' }

  const publish = (dir: string): void => {
    const manifest = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
    const { name, version } = manifest
    files.set(`${name}.tgz`, readFileSync(tarball(dir)))
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}${name}.tgz` } } }
    files.set(name, JSON.stringify({ name, 'dist-tags': { latest: version }, versions }))
  }
  return { server, env, requests, publish, dsh: (...args: string[]) => box.dsh(args, { env }) }
}
