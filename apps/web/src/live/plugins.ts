import type { Context } from '@deepseek-ai/cordis'
import { HarnessError, type RowStatus } from '@dsh-keel/dsh-common'
import type { ServerStatus } from '@dsh-keel/dsh-mcp-client'
import { withGapsOfHalves } from '../halves/packages.ts'

/** The state of the server's own plugins. */
export class Plugins {
  /** The rows that did not start with the server, until a person agrees to go on without them. */
  unacceptedFailures: string[] = []
  readonly #ctx: Context

  constructor(ctx: Context) {
    this.#ctx = ctx
    const launch = ctx.get('keelLaunch')
    void launch?.ready().then(() => (this.unacceptedFailures = failuresIn(launch.rows())))
  }

  /** A row that failed may have been a guard, so the agent does no work without it unless a person says so. */
  assertAccepted(): void {
    if (this.unacceptedFailures.length === 0) return
    const fix = 'Mend them and start again, or choose to go on without them.'
    throw new HarnessError(
      `These plugins did not start: ${this.unacceptedFailures.join(', ')}. ${fix}`,
      'PLUGINS_FAILED',
    )
  }

  acceptFailures(): void {
    this.unacceptedFailures = []
  }

  /** The tree of rows. The row of an MCP server runs whether or not it is connected, so the server's state is added. */
  rows(): RowStatus[] {
    const servers: ServerStatus[] = []
    this.#ctx.emit('keel/mcp-status', servers, undefined)
    const loader = this.#ctx.get('loader') as { entries(): Iterable<{ options: RowOptions }> } | undefined
    const configured = [...(loader?.entries() ?? [])].map(({ options }) => options)
    const unplaced = new Set(servers)
    const withServer = (row: RowStatus): RowStatus => {
      if (row.children) return { ...row, children: row.children.map(withServer) }
      const name = row.id && configured.find(({ id }) => id === row.id)?.config?.serverName
      const server = servers.find(({ config }) => config.serverName === name)
      return server && unplaced.delete(server) ? { ...row, ...stateOf(server) } : row
    }
    const rows = withGapsOfHalves(this.#ctx, this.#ctx.get('keelLaunch')?.rows() ?? []).map(withServer)
    // Servers from a file such as .mcp.json have no row of their own.
    const others = [...unplaced].map((server) => ({
      id: server.config.serverName,
      name: 'MCP server',
      source: '',
      ...stateOf(server),
    }))
    return [...rows, ...others]
  }
}

interface RowOptions {
  id?: string
  config?: { serverName?: string }
}

function stateOf({ state, error, config }: ServerStatus): Pick<RowStatus, 'state' | 'error'> {
  if (state === 'connected') return { state: 'active' }
  const why = state === 'needs-login' ? `Sign in with "dsh mcp login ${config.serverName}".` : 'It is not connected.'
  return { state: state === 'disconnected' && !error ? 'partial' : 'failed', error: error ?? why }
}

function failuresIn(rows: readonly RowStatus[]): string[] {
  return rows.flatMap(({ id, name, state, children = [] }) =>
    state === 'failed' || state === 'pending' ? [id ?? name] : failuresIn(children),
  )
}
