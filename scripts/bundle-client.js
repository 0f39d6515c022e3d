// Bundles the Memory page as the one plain script that dsh's module loader takes. The bundle is committed,
// because `dsh web` refuses to start over a plugin whose client file is missing, as it would be in an unbuilt clone.
import { build } from 'esbuild'
import { ROOT } from './process.js'

await build({
  absWorkingDir: ROOT,
  entryPoints: ['client/index.jsx'],
  outfile: 'dist/client.js',
  bundle: true,
  minify: true,
  format: 'cjs',
  target: 'es2022',
  charset: 'utf8',
  // dsh supplies the external modules. JSX compiles to the functions of its `react`.
  tsconfigRaw: { compilerOptions: { jsxFactory: 'React.createElement', jsxFragmentFactory: 'React.Fragment' } },
  loader: { '.css': 'text' },
  external: ['react', '@deepseek-ai/dsh-client-ui-primitives'],
  banner: {
    js: "// Generated from client/ by `npm run build`.\nwindow.__ModuleLoader__.load({ id: 'dsh-prolong-kit', factory(require) {\nconst module = {}, React = require('react')",
  },
  footer: { js: 'return module.exports\n} })' },
})
