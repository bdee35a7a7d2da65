- id: agent-default-model
  config: { provider: probe, model: scripted }
- id: session-title-llm
  disabled: true
- id: permission
  config:
    presets:
      read-only: { sandbox: read-only, approval: ask }
      workspace-write: { sandbox: workspace-write, approval: ask }
      danger-full-access: { sandbox: danger-full-access, approval: never }
      reviewed: { sandbox: workspace-write, approval: ask, name: Reviewed, description: A plugin answers }
- insert:
    - { id: storage, name: '@deepseek-ai/dsh-storage' }
    - { id: storage-json, name: '@deepseek-ai/dsh-storage-json', config: { root: !!js dshHomePath('storages') } }
    - { id: storage-domain, name: '@deepseek-ai/dsh-storage-domain', config: { backend: json } }
    - { id: driver, name: ./probes/driver.mjs }
