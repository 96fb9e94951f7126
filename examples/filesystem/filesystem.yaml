# The official filesystem MCP server, behind the gate. Replace /srv/notes with a folder of your own.
tenant: acme

servers:
  - name: files
    command: [npx, -y, '@modelcontextprotocol/server-filesystem', /srv/notes]

tools:
  - tool: list_directory
    domain: files
    action: read
    risk_level: low
    executor: { kind: mcp, server: files }

  - tool: read_text_file
    domain: files
    action: read
    risk_level: low
    executor: { kind: mcp, server: files }

  - tool: write_file
    domain: files
    risk_level: high
    reversible: partial
    impact_scope: single_record
    param_constraints:
      path: { path_under: /srv/notes }
    side_effects: ['Replaces the contents of {{params.path}}']
    affected_count: 1
    approval_policy: { sla_minutes: 480, on_reject: replan }
    target:
      resource: "'file:' + params.path"
      read: { tool: read_text_file, params: { path: params.path } }
      absent_when: error.contains('ENOENT')
      before:
        content: current.content[0].text
    rollback:
      method: writing the earlier text back
      cost: One more approval.
      tool: write_file
      params: { path: params.path, content: 'current.content[0].text' }
    executor: { kind: mcp, server: files }

  - tool: move_file # registered, but in no context
    domain: files
    risk_level: high
    executor: { kind: mcp, server: files }

contexts:
  - name: assistant
    allowed_tools: [list_directory, read_text_file, write_file]
    quotas: { calls: 500 }
