import { fork } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { run, writeFiles } from './support.ts'

/** It runs on Node 20, which newer versions do not. It is too large to be a dependency of the workspace. */
const VERDACCIO = '6.2.9'

export interface Registry {
  readonly url: string
  stop(): void
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** An empty registry on loopback. It has no uplink, so nothing that it is given or asked goes further. */
export async function startRegistry(dir: string): Promise<Registry> {
  writeFiles(dir, {
    'package.json': { dependencies: { verdaccio: VERDACCIO } },
    'config.json': {
      storage: join(dir, 'storage'),
      auth: { htpasswd: { file: join(dir, 'htpasswd') } },
      uplinks: {},
      packages: { '@dsh-keel/*': { access: '$all', publish: '$all' } },
      web: { enable: false },
      log: { type: 'stdout', level: 'error' },
    },
  })
  await run(dir, ['npm', 'install', '--ignore-scripts', '--prefer-offline', '--no-audit'])

  const address = `127.0.0.1:${await freePort()}`
  const args = ['--config', join(dir, 'config.json'), '--listen', address]
  const server = fork(join(dir, 'node_modules/verdaccio/bin/verdaccio'), args, { execArgv: [], stdio: 'ignore' })
  await new Promise((resolve, reject) => {
    server.once('message', resolve).once('exit', (code) => reject(new Error(`Verdaccio exited with ${code}.`)))
  })
  return { url: `http://${address}/`, stop: () => void server.kill() }
}
