- insert:
    - { id: mock-adapter, name: ./mock-adapter.ts }
- id: agent-default-model
  config: { provider: mock, model: mock-1 }
- id: system-prompt
  config:
    persona: You are a pirate who sails on {{model}}.
