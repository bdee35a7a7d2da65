import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import * as postgres from '@dsh-keel/dsh-session-persistence-postgres'
import { startPostgres } from '@dsh-keel/dsh-session-persistence-postgres/server'
import Storage from '@dsh-keel/dsh-storage'
import * as domains from '@dsh-keel/dsh-storage/domain'
import { afterAll, onTestFinished } from 'vitest'

/** One server for a file of tests. */
export async function serverForFile() {
  // Only its processes are killed, so it need not sync, which after a crash it would do for every file.
  const server = await startPostgres({ settings: ['fsync=off'] })
  afterAll(() => server.stop())
  return server
}

export function storePlugins(url, config = {}, places = {}) {
  const launch = {
    places: { cwd: '/', home: '/nonexistent', ...places, env: { ...places.env, DSH_DATABASE_URL: url } },
  }
  const host = { name: 'host', apply: (ctx) => void ctx.provide('keelLaunch', launch) }
  return [host, Storage, [postgres, config], [domains, { backend: 'postgres' }]]
}

export const database = (url) => new postgres.Database(url, { retryMs: 30_000, warn() {} })

/** A way to the server that can lose an answer: the server does what it was asked, and the client never hears of it. */
export async function lossyLink(url) {
  const through = new URL(url)
  const port = Number(through.port)
  const sockets = new Set()
  const link = { url: '', loseAnswerTo: undefined, lost: 0 }
  const server = createServer((client) => {
    const upstream = connect(port, '127.0.0.1')
    let isLosing = false
    const cut = () => [client, upstream].forEach((socket) => socket.destroy())
    for (const socket of [client, upstream]) sockets.add(socket.setNoDelay().on('error', cut).on('close', cut))
    client.on('data', (data) => {
      if (link.loseAnswerTo && data.includes(link.loseAnswerTo)) [isLosing, link.loseAnswerTo] = [true, undefined]
      upstream.write(data)
    })
    upstream.on('data', (data) => (isLosing ? (link.lost++, cut()) : client.write(data)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void (server.close(), sockets.forEach((socket) => socket.destroy())))
  through.port = server.address().port
  link.url = through.href
  return link
}
