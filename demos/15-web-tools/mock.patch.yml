- insert:
    - { id: mock-adapter, name: ./plugins/mock-adapter.ts }
- id: agent-default-model
  config: { provider: mock, model: mock }
