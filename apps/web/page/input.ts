// Rules for the focus and the mouse that hold everywhere in the page.

/** Safari reports the Enter that ends a composition with this code, and not as composing. */
const COMPOSING_KEY_CODE = 229

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === COMPOSING_KEY_CODE
}

export function isTextBox(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return target instanceof Element && target.matches('textarea, input:not([type=radio], [type=checkbox])')
}

/** Gives the focus to the message box, or in a view that has none to the view. */
export function focusView(): void {
  const target = document.querySelector<HTMLElement>('#message') ?? document.querySelector('main')
  target?.focus({ preventScroll: true })
}

export function guardInput(): void {
  keepFocusOffBody()
  ignoreStrayClicks()
  ignoreHeldEnter()
}

/** When the element with the focus is removed, a browser leaves the focus nowhere, and the keyboard starts over. */
function keepFocusOffBody(): void {
  let focused: Element | undefined
  addEventListener('focusin', ({ target }) => (focused = target as Element))
  new MutationObserver(() => {
    if (!focused || (focused.isConnected && !focused.matches(':disabled'))) return
    const isLost = document.activeElement === document.body || document.activeElement === focused
    focused = undefined
    if (isLost) focusView()
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] })
}

/**
 * The first half of a double click may put something else under the pointer, such as the next approval.
 * And a `.button` acts, so twice is more than was meant: a second Undo would take back another turn.
 */
function ignoreStrayClicks(): void {
  let first: Element | null = null
  addEventListener(
    'click',
    (event) => {
      const control = (event.target as Element).closest('button, a, label')
      if (event.detail <= 1) first = control
      if (!control || event.detail <= 1 || (control === first && !control.matches('.button'))) return
      event.preventDefault()
      event.stopPropagation()
    },
    { capture: true },
  )
}

/** A browser presses a button again and again for as long as Enter is down. */
function ignoreHeldEnter(): void {
  addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && event.repeat && event.target instanceof HTMLButtonElement) event.preventDefault()
  })
}
