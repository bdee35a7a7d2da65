- insert:
    - { id: mock-adapter, name: ./plugins/mock-adapter.ts }
    - id: mcp-notes
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: notes
        command: node_modules/.bin/mcp-server-filesystem
        args: [notes]
- id: agent-default-model
  config: { provider: mock, model: lead }
- id: agent-presets
  config:
    presets:
      reader:
        description: Reads one note
        prompt: You read a note and report what it says.
        tools: [mcp__notes__read_text_file]
        model: reader
