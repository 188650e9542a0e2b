/** What every tsup build here has in common. */
export const common = {
  config: false,
  silent: true,
  target: "node20",
  format: "esm",
  removeNodeProtocol: false,
};

/** tsup 8 sets `baseUrl`, which TypeScript 6 deprecates. */
export const declarationOptions = { ignoreDeprecations: "6.0" };
