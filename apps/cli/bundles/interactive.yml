# What the terminal and the web page have in common.
- insert:
    - { id: tool-ask-user, name: '@deepseek-ai/dsh-tool-ask-user' }
    - { id: storage, name: '@deepseek-ai/dsh-storage' }
    - id: storage-json
      name: '@deepseek-ai/dsh-storage-json'
      config:
        root: !!js dshHomePath('storages')
    - id: storage-domain
      name: '@deepseek-ai/dsh-storage-domain'
      config:
        backend: json
