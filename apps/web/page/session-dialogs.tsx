import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { post, sessionPath } from './api.ts'
import { draftOf } from './drafts.ts'
import { useAction } from './hooks.ts'
import { Dialog } from './parts/dialog.tsx'
import { Failure } from './parts/notices.tsx'
import { navigate } from './route.ts'
import { t } from './text.ts'

const MAX_TITLE_CHARS = 200

interface SessionDialogProps {
  id: string
  title?: string
  opener?: string
  onClose(): void
}

export function RenameDialog({ id, title = '', opener, onClose }: SessionDialogProps): VNode {
  const [typed, setTyped] = useState(title.slice(0, MAX_TITLE_CHARS))
  const { run, error } = useAction()
  const submit = (event: Event): void => {
    event.preventDefault()
    run(() => post(sessionPath(id, '/title'), { title: typed }).then(onClose))
  }
  return (
    <Dialog title={t('Rename this session')} opener={opener} onClose={onClose}>
      <form onSubmit={submit}>
        <input
          aria-label={t('Title')}
          maxLength={MAX_TITLE_CHARS}
          value={typed}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        {error && <Failure message={error} />}
        <div class="actions">
          <button class="button primary">{t('Rename')}</button>
        </div>
      </form>
    </Dialog>
  )
}

export function DeleteDialog({ id, title, opener, onClose }: SessionDialogProps): VNode {
  const { run, error } = useAction()
  const remove = async (): Promise<void> => {
    await post(sessionPath(id), {}, 'DELETE')
    draftOf(id).update({ text: '', images: [] })
    navigate({ tab: 'chat' }, { replace: true })
  }
  return (
    <Dialog title={t('Delete this session?')} opener={opener} onClose={onClose}>
      <p class="named">
        <strong class="truncate">{title}</strong>
        <small>{id}</small>
      </p>
      <p>{t('Its log and those of its subagents are removed for good. The files that it changed stay as they are.')}</p>
      {error && <Failure message={error} />}
      <div class="actions">
        <button class="button" onClick={onClose}>
          {t('Keep it')}
        </button>
        <button class="button danger" onClick={() => run(remove)}>
          {t('Delete')}
        </button>
      </div>
    </Dialog>
  )
}
