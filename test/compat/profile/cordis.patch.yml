- id: agent-default-model
  config: { provider: probe, model: scripted }
- id: session-title-llm
  disabled: true
- insert:
    - { id: storage, name: '@deepseek-ai/dsh-storage' }
    - { id: storage-json, name: '@deepseek-ai/dsh-storage-json', config: { root: !!js dshHomePath('storages') } }
    - { id: storage-domain, name: '@deepseek-ai/dsh-storage-domain', config: { backend: json } }
    - { id: driver, name: ./probes/driver.mjs }
