import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import { withoutImageMarks, type ShownImage } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Choices, NewMessage, Sent, Settings } from '../../src/protocol.ts'
import { post, sessionPath, upload } from '../api.ts'
import { useAction, useKeys } from '../hooks.ts'
import { Icon } from '../parts/icon.tsx'
import { Images } from '../parts/images.tsx'
import { Failure } from '../parts/notices.tsx'
import { navigate } from '../route.ts'
import { draftImagesKey, draftKey, isLive, type Session } from '../session.ts'
import { recall, remember } from '../storage.ts'
import { useDroppedFiles } from './dropped-files.ts'
import { SettingsBar } from './settings.tsx'

/** Safari reports the Enter that ends a composition with this code, and not as composing. */
const COMPOSING_KEY_CODE = 229

export function Composer({ session, choices }: { session: Session | undefined; choices: Choices | undefined }): VNode {
  const id = session?.id
  const draft = useDraft(id)
  const [chosen, setChosen] = useState<Settings>({})
  const [highlighted, setHighlighted] = useState(0)
  const [sending, changing] = [useAction(), useAction()]
  const dropped = useDroppedFiles(async (file) =>
    draft.addImages([await upload<ShownImage>(`images?name=${encodeURIComponent(file.name)}`, file)]),
  )
  const box = useRef<HTMLTextAreaElement>(null)
  const running = session !== undefined && isLive(session)
  const suggestions = suggest(draft.text, choices?.commands ?? [])

  useLayoutEffect(() => box.current!.focus(), [])
  useLayoutEffect(() => {
    const { style } = box.current!
    style.height = 'auto'
    style.height = `${box.current!.scrollHeight}px`
    setHighlighted(0)
  }, [draft.text])

  const send = async (): Promise<void> => {
    // A message is not sent without an image that was meant for it.
    if (!(await dropped.settled())) return
    const message = draft.message()
    if (!message.text.trim() && !message.images?.length) return
    const sent = await post<Sent>(id ? sessionPath(id, '/messages') : 'sessions', { ...message, ...chosen })
    draft.drop(message, sent.id)
    if (sent.draft) remember(draftKey(sent.id), sent.draft)
    if (sent.id !== id) navigate({ tab: 'chat', id: sent.id })
  }
  // The text goes into the draft before it leaves the queue, so a lost reply cannot lose it.
  const takeBack = async (messages: readonly { id: string; text: string }[]): Promise<void> => {
    if (messages.length > 0)
      draft.set(
        [...messages.map(({ text }) => withoutImageMarks(text)), draft.message().text].filter(Boolean).join('\n'),
      )
    for (const message of messages) {
      const path = sessionPath(id!, `/queue/${encodeURIComponent(message.id)}`)
      draft.addImages((await post<Pick<NewMessage, 'images'>>(path, {}, 'DELETE')).images ?? [])
    }
  }
  const cancel = async (): Promise<void> =>
    takeBack((await post<{ unsent: { id: string; text: string }[] }>(sessionPath(id!, '/cancel'))).unsent)
  const change = (settings: Settings): void =>
    id ? changing.run(() => post(sessionPath(id, '/settings'), settings)) : setChosen({ ...chosen, ...settings })
  const complete = ({ name }: CommandDescriptor): void => {
    draft.set(`/${name} `)
    box.current!.focus()
  }

  useKeys(({ key }) => key === 'Escape' && running && changing.run(cancel))
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE || event.shiftKey) return
    const { key } = event
    const suggestion = suggestions[highlighted]
    const move = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key]
    if (suggestion && move !== undefined) setHighlighted((highlighted + move) % suggestions.length)
    else if (suggestion && (key === 'Tab' || (key === 'Enter' && draft.text !== `/${suggestion.name}`)))
      complete(suggestion)
    else if (key === 'Enter') sending.run(send)
    else return
    event.preventDefault()
  }

  return (
    <>
      {session?.status.queued.map((text, place) => (
        <p class="queued">
          <span class="tag">Queued</span>
          <span class="truncate">{text}</span>
          <button
            class="chip"
            onClick={() => changing.run(() => takeBack([{ id: session.status.queuedIds[place]!, text }]))}
          >
            Take back
          </button>
        </p>
      ))}
      {[sending, changing, dropped].map(
        ({ error, dismiss }) => error && <Failure message={error} onDismiss={dismiss} />,
      )}
      <div class="composer">
        {suggestions.length > 0 && <Suggestions commands={suggestions} highlighted={highlighted} onPick={complete} />}
        <Images images={draft.images} onRemove={draft.removeImage} />
        <textarea
          ref={box}
          rows={1}
          aria-label="Message"
          aria-activedescendant={suggestions.length > 0 ? `suggestion-${highlighted}` : undefined}
          placeholder={running ? 'Steer the agent. Esc cancels.' : 'Message the agent'}
          value={draft.text}
          onInput={(event) => draft.set(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <div class="composer-bar">
          <SettingsBar
            settings={session?.settings ?? { ...choices?.defaults, ...chosen }}
            status={session?.status}
            choices={choices}
            onChange={change}
          />
          {running && (
            <button
              class="icon-button round"
              aria-label="Cancel"
              title="Cancel (Esc)"
              onClick={() => changing.run(cancel)}
            >
              <Icon name="stop" />
            </button>
          )}
          <button
            class="icon-button round primary"
            aria-label="Send"
            title="Send (Enter)"
            disabled={sending.busy || (!draft.text.trim() && draft.images.length === 0)}
            onClick={() => sending.run(send)}
          >
            <Icon name="up" />
          </button>
        </div>
      </div>
    </>
  )
}

interface Draft {
  text: string
  images: ShownImage[]
  set(text: string): void
  addImages(images: readonly ShownImage[]): void
  removeImage(image: ShownImage): void
  /** The same text keeps the same `rpcId`, so sending it again after a lost reply cannot say it twice. */
  message(): NewMessage
  /** Takes out what was sent. Whatever was typed meanwhile becomes the draft of `sessionId`. */
  drop(sent: NewMessage, sessionId: string): void
}

/** What is typed stays in the browser until the server has it. */
function useDraft(id: string | undefined): Draft {
  const [key, rpcKey] = [draftKey(id), `${draftKey(id)}:rpc`]
  const [text, setText] = useState(recall(key))
  const latest = useRef(text)
  const set = (value: string): void => {
    latest.current = value
    remember(key, value)
    remember(rpcKey, value || storedImages().length > 0 ? crypto.randomUUID() : '')
    setText(value)
  }
  const storedImages = (): ShownImage[] => JSON.parse(recall(draftImagesKey(id)) || '[]')
  const [images, showImages] = useState(storedImages)
  const setImages = (list: ShownImage[]): void => {
    remember(draftImagesKey(id), list.length > 0 ? JSON.stringify(list) : '')
    showImages(list)
    set(latest.current)
  }
  const without = (others: readonly ShownImage[]): ShownImage[] =>
    storedImages().filter((image) => !others.some(({ attachmentId }) => attachmentId === image.attachmentId))
  return {
    text,
    images,
    set,
    addImages: (added) => setImages([...without(added), ...added]),
    removeImage: (image) => setImages(without([image])),
    message() {
      if (!recall(rpcKey)) set(latest.current)
      return { text: latest.current, images: storedImages(), rpcId: recall(rpcKey) }
    },
    drop({ text: sent, images: sentImages = [] }, sessionId) {
      setImages(without(sentImages))
      const rest = latest.current.startsWith(sent) ? latest.current.slice(sent.length) : latest.current
      set(sessionId === id ? rest : '')
      remember(draftKey(sessionId), rest)
    },
  }
}

function suggest(text: string, commands: readonly CommandDescriptor[]): CommandDescriptor[] {
  return /^\/\S*$/.test(text) ? commands.filter(({ name }) => name.startsWith(text.slice(1))) : []
}

interface SuggestionsProps {
  commands: readonly CommandDescriptor[]
  highlighted: number
  onPick(command: CommandDescriptor): void
}

function Suggestions({ commands, highlighted, onPick }: SuggestionsProps): VNode {
  useLayoutEffect(
    () => void document.getElementById(`suggestion-${highlighted}`)?.scrollIntoView({ block: 'nearest' }),
    [highlighted],
  )
  return (
    <div class="suggestions" role="listbox" aria-label="Commands">
      {commands.map((command, place) => (
        <div
          id={`suggestion-${place}`}
          role="option"
          aria-selected={place === highlighted}
          onClick={() => onPick(command)}
        >
          <code>
            /{command.name} <span class="faint">{command.input?.hint}</span>
          </code>
          <span class="truncate">{command.description}</span>
        </div>
      ))}
    </div>
  )
}
