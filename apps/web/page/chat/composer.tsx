import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import type { ShownImage } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Choices, NewMessage, Sent, Settings } from '../../src/protocol.ts'
import { post, sessionPath, upload } from '../api.ts'
import { draftOf, useDraft, type DraftContent } from '../drafts.ts'
import { Slot } from '../halves/slot.tsx'
import { useAction, useKeys } from '../hooks.ts'
import { isComposing, isTextBox } from '../input.ts'
import { Icon } from '../parts/icon.tsx'
import { Images } from '../parts/images.tsx'
import { Failure, Notice } from '../parts/notices.tsx'
import { navigate } from '../route.ts'
import { isLive, type Session } from '../session.ts'
import { keep, useKept } from '../storage.ts'
import { t } from '../text.ts'
import { answerInWords } from './answers.ts'
import { CommandMenu } from './command-menu.tsx'
import { useDroppedFiles } from './dropped-files.ts'
import { useWatchedJob } from './jobs.tsx'
import { Queue, takeBack, type Queued } from './queue.tsx'
import { SettingsBar } from './settings.tsx'
import { suggest, Suggestions } from './suggestions.tsx'

interface ComposerProps {
  id: string | undefined
  session: Session | undefined
  choices: Choices | undefined
}

export function Composer({ id, session, choices }: ComposerProps): VNode {
  const draft = useDraft(id)
  const { text, images, settings } = draft.content
  const [lastSent, setLastSent] = useKept<Sent>(`sent:${id}`)
  const [watchedJob, watchJob] = useWatchedJob(id)
  const [highlighted, setHighlighted] = useState(0)
  const [isListClosed, setListClosed] = useState(false)
  const [sending, changing] = [useAction(), useAction()]
  const dropped = useDroppedFiles(async (file) => {
    const image = await upload<ShownImage>(`images?name=${encodeURIComponent(file.name)}`, file)
    draft.update({ images: [...draft.without([image]), image] })
  })
  const box = useRef<HTMLTextAreaElement>(null)
  const running = session !== undefined && isLive(session)
  const [prompt] = session?.prompts ?? []
  const suggestions = isListClosed ? [] : suggest(text, choices?.commands ?? [])

  useLayoutEffect(() => {
    const { style } = box.current!
    style.height = 'auto'
    style.height = `${box.current!.scrollHeight}px`
    setHighlighted(0)
    setListClosed(false)
  }, [text])

  /** `typed` is the draft that the message was made from, if it was. */
  const deliver = async (message: NewMessage, typed?: DraftContent): Promise<void> => {
    const sent = await post<Sent>(id ? sessionPath(id, '/messages') : 'sessions', message)
    if (typed) draft.drop(typed, draftOf(sent.id))
    if (sent.draft) draftOf(sent.id).prepend(sent.draft)
    keep(`sent:${sent.id}`, sent.menu || sent.notice ? sent : undefined)
    if (sent.id !== id) navigate({ tab: 'chat', id: sent.id })
  }
  const send = async (): Promise<void> => {
    // A message is not sent without an image that was meant for it.
    if (!(await dropped.settled())) return
    const typed = draft.content
    const { settings: chosen, ...message } = typed
    if (!typed.text.trim() && typed.images.length === 0) return
    if (prompt?.kind !== 'questions' || typed.images.length > 0 || /^\/[\w-]+(?:\s|$)/.test(typed.text)) {
      return deliver({ ...message, ...chosen }, typed)
    }
    await answerInWords(prompt, typed.text)
    draft.drop(typed)
  }
  const cancel = async (): Promise<void> =>
    takeBack(id!, (await post<{ unsent: Queued[] }>(sessionPath(id!, '/cancel'))).unsent)
  const change = (changed: Settings): void =>
    id
      ? changing.run(() => post(sessionPath(id, '/settings'), changed))
      : draft.update({ settings: { ...settings, ...changed } })
  const complete = ({ name }: CommandDescriptor): void => {
    draft.update({ text: `/${name} ` })
    box.current!.focus()
  }

  // Esc does one thing at a time, from the inside out. It never cancels a turn that waits, whose answer would be lost.
  useKeys(({ key, repeat, target }) => {
    if (key !== 'Escape' || repeat) return
    if (suggestions.length > 0) setListClosed(true)
    else if (isTextBox(target) && (target !== box.current || text))
      target.closest<HTMLElement>('.prompt, main')?.focus()
    else if (watchedJob) watchJob(undefined)
    else if (running && !prompt) changing.run(cancel)
  })
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event) || event.shiftKey) return
    const { key } = event
    const suggestion = suggestions[highlighted]
    const move = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key]
    if (suggestion && move !== undefined) setHighlighted((highlighted + move) % suggestions.length)
    else if (suggestion && (key === 'Tab' || (key === 'Enter' && text !== `/${suggestion.name}`))) complete(suggestion)
    else if (key !== 'Enter') return
    else if (!event.repeat) sending.run(send)
    event.preventDefault()
  }
  const placeholder =
    prompt?.kind === 'questions'
      ? t('Answer the question in your own words')
      : prompt
        ? t('Write a message for after the approval')
        : running
          ? t('Steer the agent. Esc cancels.')
          : t('Message the agent')

  return (
    <>
      {session && <Queue session={session} action={changing} />}
      {lastSent?.notice && <Notice text={lastSent.notice} onDismiss={() => setLastSent(undefined)} />}
      {lastSent?.menu && (
        <CommandMenu
          menu={lastSent.menu}
          onPick={(line) => sending.run(() => deliver({ text: line }))}
          onClose={() => setLastSent(undefined)}
        />
      )}
      {[sending, changing, dropped].map(
        ({ error, dismiss }) => error && <Failure message={error} onDismiss={dismiss} />,
      )}
      <Slot key="input-dock" name="conversation.input.dock" />
      <div key="composer" class="composer">
        <Slot name="conversation.input.overlay" />
        {suggestions.length > 0 && <Suggestions commands={suggestions} highlighted={highlighted} onPick={complete} />}
        <Images images={images} onRemove={(image) => draft.update({ images: draft.without([image]) })} />
        <textarea
          ref={box}
          id="message"
          rows={1}
          aria-label={t('Message')}
          aria-controls={suggestions.length > 0 ? 'suggestions' : undefined}
          aria-activedescendant={suggestions.length > 0 ? `suggestion-${highlighted}` : undefined}
          placeholder={placeholder}
          value={text}
          onInput={(event) => draft.update({ text: event.currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <div class="composer-bar">
          <Slot name="conversation.input.left" />
          <SettingsBar
            settings={id ? session?.settings : { ...choices?.defaults, ...settings }}
            status={session?.status}
            choices={choices}
            onChange={change}
          />
          <Slot name="conversation.input.right" />
          <AttachButton onPick={dropped.add} />
          {running && (
            <button
              class="icon-button round"
              aria-label={t('Cancel')}
              title={t('Cancel')}
              onClick={() => changing.run(cancel)}
            >
              <Icon name="stop" />
            </button>
          )}
          <button
            class="icon-button round primary"
            aria-label={t('Send')}
            title={`${t('Send')} (Enter)`}
            aria-busy={sending.busy}
            disabled={sending.busy || (!text.trim() && images.length === 0)}
            onClick={() => sending.run(send)}
          >
            <Icon name="up" />
          </button>
        </div>
      </div>
      <Slot key="composer-dock" name="conversation.composer.dock" />
    </>
  )
}

function AttachButton({ onPick }: { onPick(files: File[]): void }): VNode {
  const input = useRef<HTMLInputElement>(null)
  const onChange = (): void => {
    onPick([...input.current!.files!])
    // Otherwise picking the same file again would be no change.
    input.current!.value = ''
  }
  return (
    <>
      <input ref={input} type="file" accept="image/*" multiple hidden onChange={onChange} />
      <button
        class="icon-button"
        aria-label={t('Attach images')}
        title={t('Attach images')}
        onClick={() => input.current!.click()}
      >
        <Icon name="image" />
      </button>
    </>
  )
}
