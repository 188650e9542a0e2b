export { cleanUp, onCleanUp, scratch } from "./cleanup.js";
export { CLI, fixture, LIBRARY, PI, ROOT } from "./paths.js";
export { runDocket, runNode, runScript } from "./processes.js";
export { conversationOf, expectEachToExtendTheLast, systemOf } from "./requests.js";
export { piCommand } from "./sandbox.js";
export { call, textOf } from "./scripted-model.js";
export { openPi, openTerminal } from "./terminal.js";
export { createWorld } from "./world.js";
export { armoryStore, readJson, writeTodos } from "./stores.js";
