nodeLinker: hoisted
overrides:
  "@deepseek-ai/cordis": 4.0.1
  "@deepseek-ai/cordis-plugin-group": 1.0.1
  "@deepseek-ai/cordis-plugin-hmr": 1.0.16
  "@deepseek-ai/cordis-plugin-include": 1.0.6
  "@deepseek-ai/cordis-plugin-loader": 1.0.2
  "@deepseek-ai/cordis-plugin-timer": 1.1.3
  react: 18.3.1
  react-dom: 18.3.1
allowBuilds:
  "@deepseek-ai/dsh-subprocess-local": true
  "@google/genai": false
  koffi: false
  node-pty: false
  protobufjs: false
