# The plugin's two rows, with every key at its default. docs/configuration.md explains them.
- insert:
    - id: prolong-memory
      name: dsh-prolong-kit
      config:
        logFile: log.txt
        logLocation: home
        logWindow: 0
        promptOrder: null # after the tool guidance
        registerPrompt: true
        registerCommand: true
        denyKeep: 20
        retainDays: 0

    - id: coding-kit
      name: dsh-prolong-kit/coding-kit
      config:
        allPresets: true
        text: null # the shipped prompt
        includeHarnessIdentity: false
        memory: true
        recall: true
        crossProjectRecall: false
        handoff: true
        errorHints: true
        toolName: memory
        recallToolName: recall
        autoLoadLines: 200
        autoLoadBytes: 25000
        repoLoadBytes: null # 8000, or 0 with repoLocation: workspace
        maxViewBytes: 50000
        maxWriteBytes: 200000
        maxListEntries: 200
        repoLocation: home
