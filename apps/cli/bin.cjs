#!/usr/bin/env node
// From Node 22 on, the compiled bundle is kept between runs.
require("node:module").enableCompileCache?.();
require("../../dist/cli/cli.cjs");
