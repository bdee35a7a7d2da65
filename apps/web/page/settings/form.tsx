// The form of one namespace, made from the fields that the server read off its schema.
import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import type { Field, Form } from '../../src/settings/protocol.ts'
import { ApiError, post } from '../api.ts'
import { useAction } from '../hooks.ts'
import { Failure, Notice } from '../parts/notices.tsx'
import { language, t } from '../text.ts'

/** What has been typed into a field and not saved. With no `text`, the saved value is to be removed. */
interface Edit {
  field: Field
  text?: string
}

interface Editor {
  editOf(field: Field): Edit | undefined
  edit(field: Field, text?: string): void
}

const keyOf = ({ path }: Field): string => JSON.stringify(path)
/** Edits outlive a visit to another screen. They may hold secrets, so they are never put into the browser's storage. */
const unsaved = new Map<string, { revision: number; edits: ReadonlyMap<string, Edit> }>()

export function NamespaceForm({
  form: { ns, revision, applies, fields },
  onChange,
}: {
  form: Form
  onChange(): void
}): VNode {
  const [draft, setDraft] = useState(unsaved.get(ns))
  const [isOpen, setOpen] = useState(draft !== undefined)
  const [isSaved, setSaved] = useState(false)
  const saving = useAction()
  const keep = (next: typeof draft): void => {
    if (next) unsaved.set(ns, next)
    else unsaved.delete(ns)
    setDraft(next)
  }
  const editor: Editor = {
    editOf: (field) => draft?.edits.get(keyOf(field)),
    edit(field, text) {
      const last = unsaved.get(ns)
      const edits = new Map(last?.edits).set(keyOf(field), { field, text })
      // An empty box is how a secret always looks, so emptying it again keeps the secret.
      if (field.kind === 'secret' && text === '') edits.delete(keyOf(field))
      keep({ revision: last?.revision ?? revision, edits })
      setSaved(false)
    },
  }
  const save = async (): Promise<void> => {
    if (!draft) return
    const operations = [...draft.edits.values()].flatMap(operationOf)
    try {
      await post(`settings/${ns}`, { operations, revision: draft.revision })
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== 'SETTINGS_CONFLICT') throw error
      keep({ ...draft, revision: (await post<{ revision: number }>(`settings/${ns}`, { operations: [] })).revision })
      throw new Error(t('These settings were changed elsewhere. Look them over, then save again.'), { cause: error })
    } finally {
      onChange()
    }
    if (unsaved.get(ns) === draft) keep(undefined)
    setSaved(true)
  }
  return (
    <details class="setting-group" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{ns}</strong>
        {draft && <span class="tag warn">{t('Not saved')}</span>}
      </summary>
      {isOpen && (
        <form aria-label={ns} onSubmit={(event) => (event.preventDefault(), saving.run(save))}>
          {fields.map((field) => (
            <FieldView key={keyOf(field)} field={field} depth={0} editor={editor} />
          ))}
          {saving.error && <Failure message={saving.error} />}
          {isSaved && <Notice text={applies === 'live' ? t('Saved.') : t('Saved. It applies when dsh next starts.')} />}
          <div class="actions">
            {draft && (
              <button type="button" class="button" onClick={() => (keep(undefined), saving.dismiss())}>
                {t('Discard changes')}
              </button>
            )}
            <button class="button primary">{t('Save')}</button>
          </div>
        </form>
      )}
    </details>
  )
}

interface FieldProps {
  field: Field
  /** How many keys of its path the groups around it already show. */
  depth: number
  editor: Editor
}

function FieldView({ field, depth, editor }: FieldProps): VNode {
  const id = useId()
  const { kind, path, description, isSaved } = field
  const name = path.slice(depth).join('.') || t('Value')
  const edit = editor.editOf(field)
  const isRemoved = edit !== undefined && edit.text === undefined
  const about =
    typeof description === 'object'
      ? (description[language] ?? description[language.slice(0, 2)] ?? description[''])
      : description
  const remove = isRemoved ? (
    <small class="warn">{t('Removed when you save')}</small>
  ) : (
    isSaved && (
      <button type="button" class="link" aria-label={t('Reset {name}', { name })} onClick={() => editor.edit(field)}>
        {t('Reset')}
      </button>
    )
  )
  if (kind === 'map' || kind === 'entry') {
    return (
      <fieldset>
        <legend>
          {name} {kind === 'entry' && remove}
        </legend>
        {about && <p class="hint">{about}</p>}
        {!isRemoved &&
          field.fields!.map((inner) => (
            <FieldView key={keyOf(inner)} field={inner} depth={path.length} editor={editor} />
          ))}
        {kind === 'map' && (
          <div class="setting">
            <label for={id}>{t('Add an entry named')}</label>
            <input
              id={id}
              value={edit?.text ?? ''}
              onInput={(event) => editor.edit(field, event.currentTarget.value)}
            />
          </div>
        )}
      </fieldset>
    )
  }
  return (
    <div class="setting">
      <label for={id}>{name}</label>
      <Control
        id={id}
        field={field}
        text={edit ? (edit.text ?? '') : textOf(field)}
        onInput={(text) => editor.edit(field, text)}
      />
      {remove}
      {about && (
        <p id={`${id}-about`} class="hint">
          {about}
        </p>
      )}
    </div>
  )
}

function Control({
  id,
  field,
  text,
  onInput,
}: {
  id: string
  field: Field
  text: string
  onInput(text: string): void
}): VNode {
  const common = {
    id,
    value: text,
    'aria-describedby': field.description ? `${id}-about` : undefined,
    onInput: (event: Event) => onInput((event.currentTarget as HTMLInputElement).value),
  }
  switch (field.kind) {
    case 'boolean':
      return (
        <input
          {...common}
          type="checkbox"
          checked={text === 'true'}
          onInput={(event) => onInput(String(event.currentTarget.checked))}
        />
      )
    case 'number':
      return <input {...common} type="number" step="any" min={field.min} max={field.max} />
    case 'choice':
      return (
        <select {...common}>
          <option value="">{t('(default)')}</option>
          {field.options!.map((option) => (
            <option value={JSON.stringify(option)}>{String(option)}</option>
          ))}
        </select>
      )
    case 'secret':
      return (
        <input
          {...common}
          type="password"
          autocomplete="off"
          placeholder={field.isSet ? t('Set. Type to replace it.') : field.isJson ? 'JSON' : t('Not set')}
        />
      )
    case 'locked':
      return <input id={id} readOnly value={t('This holds a secret, so edit it in the file.')} />
    default: {
      // A box of one line would drop the line breaks of a saved text.
      if (field.kind === 'text' && !/\n|.{80}/.test(textOf(field))) return <input {...common} />
      const placeholder = field.kind === 'lines' ? t('One on each line') : field.kind === 'json' ? 'JSON' : undefined
      return (
        <textarea
          {...common}
          spellcheck={false}
          placeholder={placeholder}
          rows={Math.min(10, Math.max(text.split('\n').length, Math.ceil(text.length / 60)))}
        />
      )
    }
  }
}

function textOf({ kind, value }: Field): string {
  if (value === undefined || value === null) return ''
  if (kind === 'lines') return (value as string[]).join('\n')
  return typeof value === 'string' && kind !== 'choice' && kind !== 'json' ? value : JSON.stringify(value, null, 2)
}

function operationOf({ field: { kind, path, isJson, fields }, text }: Edit): object {
  if (kind === 'map') {
    const name = text?.trim()
    const isNew = name && !fields!.some((entry) => entry.path.at(-1) === name)
    return isNew ? { op: 'set', path: [...path, name], value: {} } : []
  }
  if (text === undefined) return { op: 'unset', path }
  if (kind === 'lines') return { op: 'set', path, value: text.split('\n').flatMap((line) => line.trim() || []) }
  if (kind === 'paragraph' || (kind === 'text' && text)) return { op: 'set', path, value: text }
  if (!text.trim()) return { op: 'unset', path }
  if (kind === 'secret' && !isJson) return { op: 'set', path, value: text.trim() }
  try {
    return { op: 'set', path, value: kind === 'number' ? Number(text) : JSON.parse(text) }
  } catch {
    throw new Error(t('{name} is not valid JSON, so nothing was saved.', { name: path.join('.') }))
  }
}
