window.__ModuleLoader__.load({
  id: '@test/notes',
  factory(require) {
    const { createElement: h, useEffect, useState } = require('react')
    const { Button, Menu, Modal, MarkdownText } = require('@deepseek-ai/dsh-client-ui-primitives')
    const { createSnapshotStore, defineStore } = require('@deepseek-ai/dsh-client-runtime/client')

    function Reached({ ask }) {
      const [answers, setAnswers] = useState([window.tapped])
      const add = (text) => setAnswers((last) => [...new Set([...last, text])].sort())
      useEffect(() => {
        for (const answer of ask()) answer.then(add)
        fetch('/notes/text').then(async (response) => add(await response.text()))
        const events = new EventSource('/notes/events')
        events.addEventListener('message', ({ data }) => (add(data), events.close()))
        addEventListener('message', ({ data }) => add(`${data} in a frame`))
      }, [])
      return h(
        'div',
        { style: { position: 'absolute', top: 200, left: 0, width: 200 } },
        h('p', { id: 'reached' }, answers.join(', ')),
        h('img', { src: '/notes/picture', alt: '', onLoad: () => add('by picture') }),
        h('p', { style: { backgroundImage: 'url(/notes/background)' } }, 'On a picture'),
        h('iframe', { src: '/notes/page', hidden: true }),
      )
    }

    function Counter({ useStore, actions }) {
      return h(Button, { onClick: () => actions.add(2) }, `Count ${useStore((state) => state.count)}`)
    }

    function Colour({ useColour, set }) {
      const [open, setOpen] = useState(false)
      const anchor = h(Button, { onClick: () => setOpen(true) }, `Colour ${useColour(({ value }) => value?.colour)}`)
      const onSelect = (id) => (set(id), setOpen(false))
      return h('li', null, h(Menu, { open, anchor, items: [{ id: 'blue', label: 'Blue' }], onSelect, onClose() {} }))
    }

    function Pin({ pin }) {
      const [text, setText] = useState()
      const modal = h(Modal, { open: !!text, title: 'Pinned', onClose: () => setText() }, h(MarkdownText, { text }))
      return h('div', null, h(Button, { onClick: async () => setText(await pin()) }, 'Pin'), modal)
    }

    function Dock({ input, session, useInput, useSession, inputActions }) {
      const send = () => (inputActions.setDraft('From the dock'), inputActions.submit())
      const facts = `${useInput(({ draft }) => draft.length)} typed, ${useSession(({ nodes }) => nodes.length)} said`
      return h(Button, { onClick: send, disabled: input.draft === '' || session.running }, facts)
    }

    async function apply(ctx) {
      const put = (options, view) => ctx.slots.inject(options.name, () => ctx.slots.register(options, view))
      ctx.locale.register('notes', { en: { hello: 'Hello {who}' }, zh: { hello: '你好 {who}' } })
      ctx.theme.register({ id: 'ink', colorScheme: 'dark', tokens: { '--dsw-alias-bg-base': 'rgb(1, 2, 3)' } })
      await ctx.remote.$mount({
        descriptors: [{ namespace: 'notes', method: 'shout', parameters: [{ wire: 'text' }] }],
      })
      const scope = ctx.settingsScope.bind({ namespace: 'notes' })
      const store = defineStore({ init: () => ({ count: 0 }), actions: { add: (draft, n) => (draft.count += n) } })
      const ask = () =>
        [ctx.remote.notes.shout('by remote'), ctx.connection.rpc.call('/notes-rpc', 'by', 'channel')].map(
          async (call) => (await call).value,
        )
      const pin = async (id) => `**${(await ctx.remote.commands.execute(id, '/pin')).value.result.text}**`

      put({ name: 'sidebar.footer.action', id: 'hello', locale: 'notes' }, ({ t }) =>
        h(Button, { onClick: () => ctx.theme.setTheme('ink') }, t('hello', { who: 'notes' })),
      )
      put({ name: 'shell.overlay', id: 'reached', inject: () => ({ ask }) }, Reached)
      put({ name: 'settings.notes.item', id: 'counter', store }, Counter)
      put(
        {
          name: 'settings.section',
          id: 'notes',
          label: 'Notes',
          children: { 'settings.notes.item': { kind: 'list' } },
        },
        ({ renderSlot }) => renderSlot('settings.notes.item', {}),
      )
      const colour = { hooks: { colour: scope }, set: (value) => scope.set('colour', value) }
      put({ name: 'settings.plugin.item', key: 'notes', inject: () => colour }, Colour)
      put({ name: 'conversation.input.dock', id: 'dock' }, Dock)
      put({ name: 'conversation.session.header.actions', id: 'pin', inject: (id) => ({ pin: () => pin(id) }) }, Pin)
      put({ name: 'conversation.view', id: 'board', label: 'Board' }, ({ sessionId }) => `Board of ${sessionId}`)
      put({ name: 'conversation.chat.assistant-actions', id: 'echo' }, ({ messageId, useSession }) =>
        useSession(({ nodes }) => `Echo: ${nodes.find((node) => node.messageId === messageId)?.blocks[0].text}`),
      )
      put({ name: 'sidebar.footer.action', id: 'spent' }, ({ useSessions }) =>
        useSessions(({ ids, byId }) => `${ids.filter((id) => byId[id].projectionValues?.turns > 0).length} finished`),
      )
      const visits = createSnapshotStore(0, { persist: { name: 'notes.visits' } })
      visits.set(visits.getSnapshot() + 1)
      const { version } = await ctx.modules.import('react')
      put({ name: 'sidebar.footer.action', id: 'visits' }, () => `Visit ${visits.getSnapshot()}, React ${version}`)
      put({ name: 'tool.call.toolview', key: 'note' }, ({ block }) => `Card: ${block.content?.[0].text}`)
    }

    return { inject: ['slots', 'locale', 'theme', 'remote', 'connection', 'settingsScope', 'modules'], apply }
  },
})
