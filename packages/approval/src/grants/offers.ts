// Which answers a request offers besides "once", and whether an earlier answer covers it.
import { dirname, resolve } from 'node:path'
import { clip, isInside, isRecord, sameJson } from '@dsh-keel/dsh-common'
import { realPath, type Grant } from '@dsh-keel/dsh-sandbox'
import type { ApprovalChoice, ApprovalRequest } from '../types.ts'
import { prefixOf, startsWithPrefix } from './prefix.ts'
import type { AnyGrant, CallGrant, LastingScope } from './store.ts'
import { describeGrants } from './wording.ts'

/** An answer that allows the request, and more like it. */
export interface Offer extends ApprovalChoice {
  readonly scope: LastingScope
  /** What it covers, such as `this exact command`. */
  readonly covers: string
  readonly grants: readonly AnyGrant[]
}

const MAX_LISTED_CHARS = 200

/** @param workspace The real path of the session's folder. */
export function offersFor(request: ApprovalRequest, workspace: string): Offer[] {
  if (request.grants) {
    const { grants } = request
    const covers = describeGrants(grants)
    return [
      { id: 'session', label: 'Allow for this session', scope: 'session', covers, grants },
      { id: 'always', label: 'Always allow in this project', scope: 'project', covers, grants },
    ]
  }
  const exact = exactGrant(request, workspace)
  const wider = widerGrant(request, workspace)
  const offers: Offer[] = []
  if (exact) {
    const { covers, grant } = exact
    offers.push({ id: 'session', label: `Allow ${covers} for this session`, scope: 'session', covers, grants: [grant] })
  }
  if (wider) {
    const [covers, grants] = [describeGrants([wider]), [wider]]
    offers.push(
      { id: 'session-wider', label: `Allow ${covers} for this session`, scope: 'session', covers, grants },
      { id: 'always', label: `Always allow ${covers} in this project`, scope: 'project', covers, grants },
    )
  }
  return offers
}

/** Whether a grant that was given for an earlier call also allows this one. */
export function coversCall(grant: AnyGrant, request: ApprovalRequest, workspace: string): boolean {
  if (grant.access !== accessOf(request)) return false
  switch (grant.kind) {
    case 'call':
      return sameJson(grant.key, exactGrant(request, workspace)?.grant.key)
    case 'command':
      return startsWithPrefix(workspaceCommand(request, workspace) ?? '', grant.value)
    case 'folder': {
      const file = changedFile(request, workspace)
      return file !== undefined && isInside(grant.value, file)
    }
    case 'tool':
      return grant.value === request.toolName
    default:
      return false
  }
}

/** An escalation's reason is the model's own wording. Any other reason says which concern the person waived. */
function accessOf({ escalation, reason }: ApprovalRequest): string {
  return escalation ?? `without asking${reason ? ` (${reason})` : ''}`
}

/** Undefined when the arguments are not known, since the grant would then cover the whole tool. */
function exactGrant(request: ApprovalRequest, workspace: string): { covers: string; grant: CallGrant } | undefined {
  const { toolName, arguments: args } = request
  if (!isRecord(args)) return undefined
  const grant = (shown: unknown, key: unknown): CallGrant => {
    const value = clip(`${toolName}: ${shown}`, MAX_LISTED_CHARS)
    return { kind: 'call', value, access: accessOf(request), key: [toolName, key] }
  }
  if (toolName === 'bash') {
    const { description: _description, justification: _justification, timeoutMs: _timeoutMs, ...effective } = args
    return { covers: 'this exact command', grant: grant(args.command, effective) }
  }
  const file = changedFile(request, workspace)
  if (file !== undefined) return { covers: `every ${toolName} of this file`, grant: grant(file, file) }
  return { covers: 'this exact call', grant: grant(JSON.stringify(args), args) }
}

function widerGrant(request: ApprovalRequest, workspace: string): Grant | undefined {
  const access = accessOf(request)
  if (request.toolName.startsWith('mcp__')) return { kind: 'tool', value: request.toolName, access }
  const prefix = prefixOf(workspaceCommand(request, workspace) ?? '')
  if (prefix !== undefined) return { kind: 'command', value: prefix, access }
  const file = changedFile(request, workspace)
  // Full access to a folder would include the protected files in it, such as git's hooks.
  if (file === undefined || request.escalation === 'danger-full-access') return undefined
  return isInside(workspace, file) ? { kind: 'folder', value: dirname(file), access } : undefined
}

/** The command of a `bash` call that runs in the workspace. Elsewhere, the same words would run another project's code. */
function workspaceCommand({ toolName, arguments: args }: ApprovalRequest, workspace: string): string | undefined {
  if (toolName !== 'bash' || !isRecord(args) || typeof args.command !== 'string') return undefined
  const workdir = String(args.workdir ?? '.')
  return !workdir.startsWith('~') && isInside(workspace, realPath(resolve(workspace, workdir)))
    ? args.command
    : undefined
}

/** Where a `write` or `edit` really lands. A path that starts with `~` is kept as it is, and so lies in no folder. */
function changedFile({ toolName, arguments: args }: ApprovalRequest, workspace: string): string | undefined {
  if ((toolName !== 'write' && toolName !== 'edit') || !isRecord(args)) return undefined
  if (typeof args.file_path !== 'string') return undefined
  return args.file_path.startsWith('~') ? `/${args.file_path}` : realPath(resolve(workspace, args.file_path))
}
