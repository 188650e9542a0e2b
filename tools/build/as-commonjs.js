import { transform } from "esbuild";

/**
 * Turns split ES modules into minified CommonJS. tsup's own conversion reads every lazy export of `node:fs`,
 * which loads Node's streams at each start.
 */
export const asCommonJs = {
  name: "as-commonjs",
  renderChunk: (code) =>
    transform(code, {
      format: "cjs",
      minify: true,
      banner: '"use strict";',
      define: { "import.meta.url": "__filename" },
      supported: { "dynamic-import": false },
    }),
};
