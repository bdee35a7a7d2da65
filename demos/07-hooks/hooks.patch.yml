- insert:
    - { id: hooks, name: ./plugins/hooks.ts }
    - { id: notes-tool, name: ./plugins/notes-tool.ts }
    - { id: mock-adapter, name: ./plugins/mock-adapter.ts }
- id: agent-default-model
  config: { provider: mock, model: mock-1 }
