import { existsSync } from 'node:fs'
import type { ModelSelection } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-agent/default-model'
import type {} from '@dsh-keel/dsh-approval/permission'
import { listCommands } from '@dsh-keel/dsh-conversation'
import type {} from '@dsh-keel/dsh-plan-mode'
import type { SessionHolder } from '@dsh-keel/dsh-session/persistence'
import type { Feed } from '../live/feed.ts'
import type { Activity, Choices, SessionState, Settings } from '../protocol.ts'
import { runningJobsOf } from './jobs.ts'
import type { Services } from './services.ts'

export function activityOf({ ctx, chats, prompts }: Services, id: string, holder?: SessionHolder): Activity {
  if (!ctx.sessions.get(id)) return holder ? 'elsewhere' : 'idle'
  return prompts.of(id).length > 0 ? 'waiting' : chats.peek(id)?.busy ? 'running' : 'idle'
}

export function stateOf(services: Services, feed: Feed): SessionState {
  const { header, view, holder } = feed
  return {
    header,
    status: view.status,
    settings: settingsOf(services, feed),
    activity: activityOf(services, header.id, holder),
    held: services.ctx.agents.get(header.id) !== undefined,
    holderPid: holder?.pid,
    folderIsGone: header.cwd !== undefined && !existsSync(header.cwd),
    prompts: services.prompts.of(header.id),
    jobs: runningJobsOf(services, header.id),
  }
}

export async function choicesOf(services: Services, id: string | null): Promise<Choices> {
  const { ctx, chats, feeds, plugins } = services
  const cwd = (id !== null && feeds.peek(id)?.header.cwd) || chats.cwd
  const permission = ctx.get('permissionPresets')
  return {
    cwd,
    defaults: {
      model: nameOf(ctx.get('agentDefaultModel')?.currentSelection()),
      permission: permission?.defaultPreset,
      plan: services.startsPlanning,
    },
    providers: ctx.llm.listProviders().map((provider) => provider.id),
    permissions:
      permission?.list().map(({ name, description, sandbox }) => ({
        name,
        description,
        hasSandbox: sandbox !== 'danger-full-access',
      })) ?? [],
    failedRows: plugins.unacceptedFailures,
    commands: await listCommands(ctx, cwd, id === null ? undefined : ctx.agents.get(id)),
  }
}

function settingsOf({ ctx, chats }: Services, { header, events, view: { status }, holder }: Feed): Settings {
  const chat = chats.peek(header.id)
  if (chat) return chat.choices
  const model = status.chosen?.model ?? status.model
  const plan = events.findLast((event) => event.type === 'plan/mode')?.data.active || undefined
  if (holder) return { model, effort: status.chosen?.effort, permission: status.permission, plan }

  // Continuing the session would put the command line's choices in place of the log's.
  const defaults = ctx.get('agentDefaultModel')
  const configured = defaults?.currentSelection()
  // --base-url alone pins `auto`, which names a server and leaves the choice among its models open.
  const isLeftOpen = configured?.model === 'auto' && status.chosen?.model?.startsWith(`${configured.provider}/`)
  const isReplaced = defaults?.pinned && !isLeftOpen
  return {
    model: (isReplaced ? undefined : model) ?? nameOf(configured),
    effort: isReplaced ? undefined : status.chosen?.effort,
    permission: ctx.get('keelLaunch')?.permission ?? status.permission,
    plan,
  }
}

function nameOf(selection: Partial<ModelSelection> | undefined): string | undefined {
  return selection?.model && `${selection.provider}/${selection.model}`
}
