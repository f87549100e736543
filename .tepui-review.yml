# See docs/review-rules.md.
version: 1
extends: [tepui]

measure:
  copy: [node_modules, '{packages/*,tools}/node_modules']
  build: npm run build:js
  tests:
    - name: unit tests
      run: npx vitest run
      failure: '^ FAIL +(.+)'
      finished: '^ +Duration '
  shaderDb: node packages/cli/bin/tepui.js db run "${TEPUI_SHADERS:?name a folder with --shaders}" -o "$TEPUI_RUN"
  timeLimit: 900
