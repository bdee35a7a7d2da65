- insert:
    - { id: workspace, name: ./plugins/workspace.ts }
    - { id: narrator, name: ./plugins/narrator.ts }
    - { id: mock-adapter, name: ./plugins/mock-adapter.ts }
- id: agent-default-model
  config: { provider: mock, model: mock-1 }
